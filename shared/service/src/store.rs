//! The storage that every use case works on.

use std::{
    sync::{Arc, Mutex, PoisonError, Weak},
    time::Duration,
};

use backon::{ExponentialBuilder, Retryable};
use foldhash::HashMap;
use futures::{StreamExt, TryStreamExt, stream};
use tokio::sync::OwnedMutexGuard;

use crate::{
    Error,
    cache::Cache,
    error::Result,
    ports::{Clock, Drops, Objects, Queue, Records},
};

/// The database and the private objects, with what this process remembers of them. Clones share it all.
#[derive(Clone)]
pub struct Store {
    pub(crate) records: Arc<dyn Records>,
    pub(crate) objects: Arc<dyn Objects>,
    pub(crate) clock: Arc<dyn Clock>,
    /// Whole pools, readings, logs and rankings.
    pub(crate) wholes: Arc<Cache>,
    /// The small parts of objects that pages need.
    pub(crate) parts: Arc<Cache>,
    turns: Arc<Mutex<HashMap<String, Weak<tokio::sync::Mutex<()>>>>>,
}

impl Store {
    /// A store that remembers about `cache_bytes` at most.
    pub fn new(
        records: Arc<dyn Records>,
        objects: Arc<dyn Objects>,
        clock: Arc<dyn Clock>,
        cache_bytes: u64,
    ) -> Self {
        let for_parts = (cache_bytes / 8).min(32 << 20);
        let [wholes, parts] = [cache_bytes - for_parts, for_parts].map(|bytes| Arc::new(Cache::new(bytes)));
        Self { records, objects, clock, wholes, parts, turns: Arc::default() }
    }

    /// Waits until no one else in this process does the `work`. That saves effort; being right does not rest on it.
    pub(crate) async fn turn(&self, work: &str) -> OwnedMutexGuard<()> {
        let turn = {
            let mut turns = self.turns.lock().unwrap_or_else(PoisonError::into_inner);
            turns.retain(|_, turn| turn.strong_count() > 0);
            let turn = turns.get(work).and_then(Weak::upgrade).unwrap_or_default();
            turns.insert(work.into(), Arc::downgrade(&turn));
            turn
        };
        turn.lock_owned().await
    }

    pub(crate) async fn remove(&self, paths: Vec<String>) -> Result<()> {
        together(paths.iter().map(|path| async { Ok(self.objects.delete(path).await?) })).await?;
        Ok(())
    }
}

/// What the work in the background needs beside the store.
#[derive(Clone)]
pub struct Outlets {
    /// Where files are dropped.
    pub drops: Arc<dyn Drops>,
    /// Where receipts and rankings are put for people to fetch.
    pub results: Arc<dyn Objects>,
    /// The encoder's queue.
    pub queue: Arc<dyn Queue>,
}

/// Runs a read, check and write from the start until no one else gets in between.
pub(crate) async fn retrying<T, F: Future<Output = Result<T>>>(attempt: impl FnMut() -> F) -> Result<T> {
    let pauses = ExponentialBuilder::new()
        .with_min_delay(Duration::from_millis(1))
        .with_max_delay(Duration::from_millis(60))
        .with_max_times(60)
        .with_jitter();
    let mut missing = 0;
    let worth_it = move |error: &Error| {
        // Replaced objects are found through fresh records at once. One that stays missing is lost.
        missing += usize::from(matches!(error, Error::Missing(_)));
        error.is_race() && missing <= 3
    };
    attempt.retry(pauses).when(worth_it).await
}

/// Runs requests some dozens at a time, and gives their answers in order.
pub(crate) fn together<T, F: Future<Output = Result<T>>>(
    requests: impl IntoIterator<Item = F>,
) -> impl Future<Output = Result<Vec<T>>> {
    stream::iter(requests.into_iter().collect::<Vec<_>>()).buffered(32).try_collect()
}

/// Runs work that keeps a core busy, off the threads that answer requests.
pub(crate) async fn compute<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    match tokio::task::spawn_blocking(work).await.map_err(tokio::task::JoinError::try_into_panic) {
        Ok(answer) => answer,
        Err(Ok(panic)) => std::panic::resume_unwind(panic),
        // The runtime is shutting down, and will drop this task too.
        Err(Err(_)) => std::future::pending().await,
    }
}
