//! Tasks in an SQS queue, one JSON document to a message.

use async_trait::async_trait;
use aws_sdk_sqs::{Client, types::SendMessageBatchRequestEntry};
use futures::{StreamExt, TryStreamExt, stream};
use shortlist_service::ports::{PortError, PortResult, Queue, Task};

use crate::failure::{Pauses, broken, refused};

const ACTION: &str = "SendMessageBatch";
/// The most messages that SendMessageBatch takes.
const BATCH_MESSAGES: usize = 10;
const BATCHES_AT_ONCE: usize = 8;

/// A standard queue.
pub struct TaskQueue {
    pub(crate) client: Client,
    pub(crate) url: String,
}

impl TaskQueue {
    async fn send_batch(&self, tasks: &[Task]) -> PortResult<()> {
        let mut unsent = tasks.iter().enumerate().map(entry).collect::<PortResult<Vec<_>>>()?;
        let mut pauses = Pauses::new();
        loop {
            let request =
                self.client.send_message_batch().queue_url(&self.url).set_entries(Some(unsent.clone()));
            // The answer is a 200 even if some of the messages were not taken.
            let failed = request.send().await.map_err(|error| refused(ACTION, error))?.failed;
            if let Some(ours) = failed.iter().find(|failure| failure.sender_fault) {
                return Err(PortError::Failed(format!("{ACTION}: {}", ours.code)));
            }
            let Some(first) = failed.first() else { return Ok(()) };
            unsent.retain(|entry| failed.iter().any(|failure| failure.id == entry.id));
            pauses.wait(ACTION, &first.code).await?;
        }
    }
}

#[async_trait]
impl Queue for TaskQueue {
    async fn send(&self, tasks: Vec<Task>) -> PortResult<()> {
        let batches: Vec<_> = tasks.chunks(BATCH_MESSAGES).map(|tasks| self.send_batch(tasks)).collect();
        stream::iter(batches).buffer_unordered(BATCHES_AT_ONCE).try_collect().await
    }
}

fn entry((place, task): (usize, &Task)) -> PortResult<SendMessageBatchRequestEntry> {
    let body = serde_json::to_string(task).map_err(|error| broken(ACTION, &error))?;
    let entry = SendMessageBatchRequestEntry::builder().id(place.to_string()).message_body(body);
    entry.build().map_err(|error| broken(ACTION, &error))
}
