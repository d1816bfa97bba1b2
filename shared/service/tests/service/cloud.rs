//! Functions that come and go, and events that are repeated, delayed, reordered and dropped.

use std::{
    sync::{Arc, Mutex},
    time::Duration,
};

use shortlist_service::{
    Error, Store, embed, ingest,
    ports::{Drops, Encoder},
    react,
    schedule::{self, Patience, Summary},
};
use tokio::{
    sync::mpsc::UnboundedReceiver,
    task::JoinSet,
    time::{sleep, timeout},
};

use crate::memory::{Event, Memory, WordEncoder};

const FUNCTION_TIMEOUT: Duration = Duration::from_secs(5 * 60);
pub const SCHEDULE_EVERY: Duration = Duration::from_secs(5 * 60);
const DELIVERIES: usize = 3;

/// Handles one event, and says whether that worked.
pub async fn handle(memory: &Arc<Memory>, store: &Store, model: &'static str, event: &Event) -> bool {
    let outlets = memory.outlets();
    match event {
        // The function asks S3 about the event's version first, and passes over one that is gone.
        Event::Dropped(file) => match Drops::list(&**memory).await {
            Ok(files) if files.contains(file) => {
                ingest::take_in(store, &**memory, &**memory, file).await.is_ok()
            }
            listed => listed.is_ok(),
        },
        Event::Task(task) => {
            let encoder: Arc<dyn Encoder> = Arc::new(WordEncoder(model, memory.clone()));
            embed::perform(store, &encoder, task).await.is_ok()
        }
        Event::Changed(keys) => react::to_changes(store, &outlets, keys).await.is_empty(),
    }
}

pub struct Cloud {
    pub memory: Arc<Memory>,
    warm: Mutex<Vec<Store>>,
}

impl Cloud {
    pub fn new(memory: Arc<Memory>) -> Arc<Self> {
        Arc::new(Self { memory, warm: Mutex::default() })
    }

    /// Runs a handler in a warm process or a cold one. `None` if it was stopped.
    pub async fn invoke<T, F: Future<Output = T>>(&self, handler: impl FnOnce(Store) -> F) -> Option<T> {
        let store = {
            let mut warm = self.warm.lock().unwrap();
            let pick = self.memory.draw(warm.len() as u64 * 4 + 1) as usize;
            if pick == 0 { self.memory.store() } else { warm.swap_remove((pick - 1) / 4) }
        };
        let answer = timeout(FUNCTION_TIMEOUT, handler(store.clone())).await.ok()?;
        self.warm.lock().unwrap().push(store);
        Some(answer)
    }

    pub async fn schedule(&self) -> Option<Result<Summary, Error>> {
        self.invoke(async |store| schedule::run(&store, &self.memory.outlets(), Patience::Usual).await).await
    }

    /// Delivers events and keeps the schedule, until it is dropped.
    pub async fn run(self: Arc<Self>, mut events: UnboundedReceiver<Event>) {
        let mut running = JoinSet::new();
        let mut ticks =
            tokio::time::interval_at(tokio::time::Instant::now() + SCHEDULE_EVERY, SCHEDULE_EVERY);
        loop {
            let cloud = self.clone();
            tokio::select! {
                biased;
                Some(finished) = running.join_next() => finished.expect("a handler panicked"),
                _ = ticks.tick() => {
                    running.spawn(async move { _ = cloud.schedule().await });
                }
                Some(event) = events.recv() => {
                    let copies = if self.memory.mishap(5.0) { self.memory.draw(2) * 2 } else { 1 };
                    (0..copies).for_each(|_| _ = running.spawn(cloud.clone().deliver(event.clone())));
                }
            }
        }
    }

    async fn deliver(self: Arc<Self>, event: Event) {
        for _ in 0..DELIVERIES {
            let delay =
                if self.memory.mishap(5.0) { self.memory.draw(900_000) } else { self.memory.draw(300) };
            sleep(Duration::from_millis(delay)).await;
            let (memory, event) = (&self.memory, &event);
            if self.invoke(|store| async move { handle(memory, &store, "words", event).await }).await
                == Some(true)
            {
                return;
            }
        }
    }
}
