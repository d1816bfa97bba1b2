//! Tasks were queued: embeds each chunk or role's keywords, and commits an upload once every chunk is in.

#![forbid(unsafe_code)]

use std::{path::Path, sync::Arc};

use aws_lambda_events::sqs::{SqsBatchResponse, SqsEvent};
use lambda_runtime::{Error, LambdaEvent, service_fn};
use shortlist_aws::{Stack, setting, telemetry};
use shortlist_encoder::Reader;
use shortlist_service::{Store, embed, ports::Encoder};

#[tokio::main]
async fn main() -> Result<(), Error> {
    let store = Stack::join().await.store()?;
    let model =
        shortlist_encoder::Encoder::from_folder(&Path::new(&setting("LAMBDA_TASK_ROOT")?).join("model"))?;
    let encoder: Arc<dyn Encoder> = Arc::new(embed::Local(Reader::new(model)));
    lambda_runtime::run(service_fn(|event| perform_each(&store, &encoder, event))).await
}

/// Names the messages that failed, so that the queue delivers only those again.
async fn perform_each(
    store: &Store,
    encoder: &Arc<dyn Encoder>,
    event: LambdaEvent<SqsEvent>,
) -> Result<SqsBatchResponse, Error> {
    let (messages, mut answer) = (event.payload.records, SqsBatchResponse::default());
    for message in &messages {
        let id = message.message_id.as_deref().ok_or("a message has no id")?;
        if let Err(error) = perform(store, encoder, message.body.as_deref().unwrap_or_default()).await {
            tracing::error!(message_id = id, %error, "a task failed");
            answer.add_failure(id);
        }
    }
    telemetry::report(&[
        ("tasks", messages.len() as u64),
        ("failures", answer.batch_item_failures.len() as u64),
    ]);
    Ok(answer)
}

async fn perform(store: &Store, encoder: &Arc<dyn Encoder>, message: &str) -> Result<(), Error> {
    Ok(embed::perform(store, encoder, &serde_json::from_str(message)?).await?)
}
