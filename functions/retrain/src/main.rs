//! Records changed in the table: retrains each role that they concern, once, and scores its pool.

#![forbid(unsafe_code)]

use aws_lambda_events::{
    dynamodb::{Event, EventRecord},
    streams::{DynamoDbBatchItemFailure, DynamoDbEventResponse},
};
use lambda_runtime::{Error, LambdaEvent, service_fn};
use serde_dynamo::AttributeValue::S;
use shortlist_aws::{PARTITION, SORT, Stack, telemetry};
use shortlist_service::{Outlets, Store, ports::RecordKey, react};

#[tokio::main]
async fn main() -> Result<(), Error> {
    let stack = Stack::join().await;
    let (store, outlets) = (stack.store()?, stack.outlets()?);
    lambda_runtime::run(service_fn(|event| react_to(&store, &outlets, event))).await
}

/// Names the changes whose work failed. Lambda delivers the batch again from the first of them.
async fn react_to(
    store: &Store,
    outlets: &Outlets,
    event: LambdaEvent<Event>,
) -> Result<DynamoDbEventResponse, Error> {
    let changes = event.payload.records;
    let keys = changes.iter().map(key).collect::<Option<Vec<_>>>().ok_or("a change has no key")?;
    let failed = react::to_changes(store, outlets, &keys).await;

    let mut answer = DynamoDbEventResponse::default();
    for (change, _) in changes.into_iter().zip(&keys).filter(|(_, key)| failed.contains(key)) {
        let mut failure = DynamoDbBatchItemFailure::default();
        failure.item_identifier = change.change.sequence_number;
        answer.batch_item_failures.push(failure);
    }
    telemetry::report(&[
        ("changes", keys.len() as u64),
        ("failures", answer.batch_item_failures.len() as u64),
    ]);
    Ok(answer)
}

fn key(change: &EventRecord) -> Option<RecordKey> {
    match [PARTITION, SORT].map(|name| change.change.keys.get(name)) {
        [Some(S(partition)), Some(S(sort))] => {
            Some(RecordKey { partition: partition.clone(), sort: sort.clone() })
        }
        _ => None,
    }
}
