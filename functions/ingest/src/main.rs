//! An object was created in the uploads bucket: reads the file, and queues its chunks.

#![forbid(unsafe_code)]

use aws_lambda_events::s3::S3EventRecord;
use lambda_runtime::{Error, LambdaEvent, service_fn};
use serde::Deserialize;
use shortlist_aws::{DropBucket, Stack, TaskQueue, decode_key, telemetry};
use shortlist_service::{Store, ingest};

#[derive(Deserialize)]
struct Notification {
    /// The `s3:TestEvent` that tries a new notification has none.
    #[serde(rename = "Records", default)]
    records: Vec<S3EventRecord>,
}

#[tokio::main]
async fn main() -> Result<(), Error> {
    let stack = Stack::join().await;
    let (store, drops, queue) = (stack.store()?, stack.drops()?, stack.queue()?);
    lambda_runtime::run(service_fn(|event| take_in(&store, &drops, &queue, event))).await
}

async fn take_in(
    store: &Store,
    drops: &DropBucket,
    queue: &TaskQueue,
    event: LambdaEvent<Notification>,
) -> Result<(), Error> {
    let mut files = 0;
    for object in event.payload.records.into_iter().map(|record| record.s3.object) {
        let path = decode_key(&object.key.ok_or("the event names no object")?);
        // A version that is gone was withdrawn or erased before its event came, or came again.
        if let Some(file) = drops.describe(&path, object.version_id.as_deref()).await? {
            ingest::take_in(store, drops, queue, &file).await?;
            files += 1;
        }
    }
    telemetry::report(&[("files", files)]);
    Ok(())
}
