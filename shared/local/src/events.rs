//! Stands in for S3's events, SQS, the table's stream and the schedule, in one process.
//!
//! Nothing here is stored: the first run of the schedule finds whatever was under way when the process last ended.

use std::{
    collections::{HashMap, HashSet},
    fs::File,
    sync::Arc,
    time::{Duration, Instant},
};

use shortlist_service::{
    Outlets, Store, embed, ingest,
    ports::{Drops, Encoder, RecordKey, Task},
    react,
    schedule::{self, Patience},
};
use tokio::{
    sync::mpsc::UnboundedReceiver,
    task::JoinSet,
    time::{sleep, timeout},
};

use crate::{Data, DropFolder};

const LOOK_EVERY: Duration = Duration::from_millis(250);
const SCHEDULE_EVERY: Duration = Duration::from_secs(60);
const BEFORE_TRYING_AGAIN: Duration = Duration::from_secs(3);
const TRIES: usize = 3;

/// The work in the background. It stops when this is dropped.
pub struct Events {
    loops: JoinSet<()>,
    _lock: File,
}

impl Events {
    /// Starts it.
    pub async fn start(data: Data, encoder: Arc<dyn Encoder>) -> Result<Self, shortlist_service::Error> {
        let outlets = data.outlets();
        let Data { store, drops, changes, queued: [queued_keywords, queued_chunks], lock, .. } = data;
        embed::adopt(&store, encoder.id()).await?;
        let mut loops = JoinSet::new();
        loops.spawn(embed_each(store.clone(), encoder.clone(), queued_keywords));
        loops.spawn(embed_each(store.clone(), encoder, queued_chunks));
        loops.spawn(follow(store.clone(), outlets.clone(), changes));
        loops.spawn(watch(store.clone(), outlets.clone(), drops));
        loops.spawn(keep_schedule(store, outlets));
        Ok(Self { loops, _lock: lock })
    }

    /// Returns only if part of the work has crashed, after which the process should not go on.
    pub async fn crashed(&mut self) {
        self.loops.join_next().await;
    }
}

impl Data {
    /// With no [`Events`] running: does what follows from the changes so far, such as ranking. Whatever needs the
    /// encoder is left for their next start. False if any of it failed.
    pub async fn catch_up(&mut self) -> bool {
        let outlets = self.outlets();
        loop {
            let changed: Vec<_> = std::iter::from_fn(|| self.changes.try_recv().ok()).collect();
            if changed.is_empty() {
                return true;
            }
            if !react::to_changes(&self.store, &outlets, &changed).await.is_empty() {
                return false;
            }
        }
    }
}

async fn embed_each(store: Store, encoder: Arc<dyn Encoder>, mut tasks: UnboundedReceiver<Task>) {
    while let Some(task) = tasks.recv().await {
        for _ in 0..TRIES {
            let Err(error) = embed::perform(&store, &encoder, &task).await else { break };
            tracing::error!(?task, %error, "embedding failed");
            sleep(BEFORE_TRYING_AGAIN).await;
        }
    }
}

/// Records are handled side by side, but each by one task at a time: a burst of stars makes one more ranking.
async fn follow(store: Store, outlets: Outlets, mut changes: UnboundedReceiver<RecordKey>) {
    let mut running = JoinSet::new();
    let mut changed_again = HashMap::<RecordKey, bool>::new();
    loop {
        let key = tokio::select! {
            Some(key) = changes.recv() => key,
            Some(finished) = running.join_next() => {
                let key = finished.expect("work on a change panicked");
                if changed_again.remove(&key) != Some(true) {
                    continue;
                }
                key
            }
            else => return,
        };
        if react::WATCHED.contains(&&*key.partition) && changed_again.insert(key.clone(), true).is_none() {
            changed_again.insert(key.clone(), false);
            running.spawn(handle(store.clone(), outlets.clone(), key));
        }
    }
}

async fn handle(store: Store, outlets: Outlets, key: RecordKey) -> RecordKey {
    // Writing a large pool's results file must not take the core from the page that someone is waiting for.
    let can_wait = !react::is_urgent(&key);
    if can_wait {
        sleep(LOOK_EVERY).await;
    }
    let start = Instant::now();
    for _ in 0..TRIES {
        if react::to_changes(&store, &outlets, std::slice::from_ref(&key)).await.is_empty() {
            break;
        }
        sleep(BEFORE_TRYING_AGAIN).await;
    }
    if can_wait {
        sleep((start.elapsed() * 10).min(SCHEDULE_EVERY / 4)).await;
    }
    key
}

/// The folder is looked at, not subscribed to, so that it can be on a network drive.
async fn watch(store: Store, outlets: Outlets, drops: Arc<DropFolder>) {
    let mut seen = HashSet::new();
    loop {
        // The schedule reports a folder that cannot be listed, and takes in a file that fails here.
        let mut files = drops.list().await.unwrap_or_default();
        files.sort_by_key(|file| file.at);
        let before = std::mem::replace(
            &mut seen,
            files.iter().map(|it| (it.path.clone(), it.version.clone())).collect(),
        );
        for file in files.iter().filter(|file| !before.contains(&(file.path.clone(), file.version.clone()))) {
            if let Err(error) = ingest::take_in(&store, &*drops, &*outlets.queue, file).await {
                tracing::error!(%error, "a file could not be taken in");
            }
        }
        _ = timeout(LOOK_EVERY, drops.arrival.notified()).await;
    }
}

async fn keep_schedule(store: Store, outlets: Outlets) {
    let mut patience = Patience::None;
    loop {
        patience = match schedule::run(&store, &outlets, patience).await {
            Ok(summary) if summary.failures == 0 => Patience::Usual,
            Ok(_) => Patience::None,
            Err(error) => {
                tracing::error!(%error, "the schedule failed");
                Patience::None
            }
        };
        sleep(SCHEDULE_EVERY).await;
    }
}
