//! The encoder's queue, in memory.

use async_trait::async_trait;
use shortlist_service::ports::{PortResult, Queue, Task};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};

/// Keywords have their own lane, so that a new role does not wait behind a large file.
pub struct Lanes {
    keywords: UnboundedSender<Task>,
    chunks: UnboundedSender<Task>,
}

impl Lanes {
    /// The queue, and where its keywords and its chunks come out.
    pub fn open() -> (Self, [UnboundedReceiver<Task>; 2]) {
        let ((keywords, queued_keywords), (chunks, queued_chunks)) =
            (unbounded_channel(), unbounded_channel());
        (Self { keywords, chunks }, [queued_keywords, queued_chunks])
    }
}

#[async_trait]
impl Queue for Lanes {
    async fn send(&self, tasks: Vec<Task>) -> PortResult<()> {
        for task in tasks {
            let lane = if matches!(task, Task::Keywords { .. }) { &self.keywords } else { &self.chunks };
            _ = lane.send(task);
        }
        Ok(())
    }
}
