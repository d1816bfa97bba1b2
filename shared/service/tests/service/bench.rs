//! The service with no faults, whose events a test delivers when it chooses.

use std::{sync::Arc, time::Duration};

use shortlist_domain::DecisionKind;
use shortlist_service::{
    Error, Name, Narrowing, Store,
    decide::{self, Wish},
    page::{self, Page},
    roles::{self, Edit},
    schedule::{self, Patience, Summary},
    uploads::{self, UploadView},
};
use tokio::sync::mpsc::UnboundedReceiver;

use crate::{
    cloud,
    memory::{Event, Memory, Traffic},
    script,
};

pub const JOBS: [&str; 6] =
    ["hr manager", "hr assistant", "payroll clerk", "senior nurse", "night nurse", "chef"];

pub fn request(limit: usize) -> page::Request {
    page::Request { narrowing: Narrowing::default(), cursor: None, limit, after: None }
}

pub async fn page(store: &Store, role: &Name) -> Result<Page, Error> {
    page::read(store, role, &request(page::MOST_ROWS)).await
}

/// A file of `count` people with distinct headlines.
pub fn crowd(count: usize) -> String {
    script::file((0..count).map(|person| (person, format!("{} at{person}", JOBS[person % JOBS.len()]))))
}

/// It has one role, `hr`, on the pool of that name.
pub struct Bench {
    pub memory: Arc<Memory>,
    pub store: Store,
    pub role: Name,
    pub model: &'static str,
    events: UnboundedReceiver<Event>,
}

impl Bench {
    pub async fn new() -> Self {
        let (memory, events) = Memory::new(0);
        let mut bench =
            Self { store: memory.store(), memory, role: "hr".parse().unwrap(), model: "words", events };
        bench.add_role("hr").await;
        bench
    }

    /// With one person for each of [`JOBS`].
    pub async fn staffed() -> Self {
        let mut bench = Self::new().await;
        bench.upload("week1.csv", script::file(JOBS.into_iter().enumerate())).await;
        bench
    }

    pub async fn add_role(&mut self, name: &str) -> Name {
        let edit =
            Edit { keywords: Some(vec![name.into()]), pool: Some(self.role.clone()), ..Edit::default() };
        roles::put(&self.store, &name.parse().unwrap(), &edit, "ada").await.unwrap();
        self.settle().await;
        name.parse().unwrap()
    }

    pub async fn edit(&mut self, edit: Edit) {
        roles::patch(&self.store, &self.role, &edit, "ada").await.unwrap();
        self.settle().await;
    }

    /// The events that are waiting. They are lost unless the test delivers them.
    pub fn intercept(&mut self) -> Vec<Event> {
        std::iter::from_fn(|| self.events.try_recv().ok()).collect()
    }

    pub async fn deliver(&self, event: &Event) -> bool {
        cloud::handle(&self.memory, &self.store, self.model, event).await
    }

    pub async fn settle(&mut self) {
        while let Ok(event) = self.events.try_recv() {
            assert!(self.deliver(&event).await, "{event:?} failed");
        }
    }

    pub async fn schedule_after(&self, minutes: u64) -> Summary {
        tokio::time::sleep(Duration::from_secs(minutes * 60)).await;
        schedule::run(&self.store, &self.memory.outlets(), Patience::Usual).await.unwrap()
    }

    pub async fn upload(&mut self, name: &str, text: String) -> UploadView {
        self.memory.drop_file(&format!("hr/{name}"), text);
        self.settle().await;
        self.last_upload().await
    }

    pub async fn last_upload(&self) -> UploadView {
        uploads::list(&self.store, &self.role).await.unwrap().pop().unwrap()
    }

    pub async fn wish(
        &self,
        by: &str,
        person: usize,
        kind: Option<DecisionKind>,
        seen: Option<u64>,
    ) -> Result<u64, Error> {
        decide::decide(&self.store, &self.role, script::key(person), &Wish { kind, note: None, seen }, by)
            .await
    }

    pub async fn decide(&mut self, person: usize, kind: impl Into<Option<DecisionKind>>) {
        self.wish("ada", person, kind.into(), None).await.unwrap();
        self.settle().await;
    }

    pub async fn page(&self) -> Page {
        page(&self.store, &self.role).await.unwrap()
    }

    /// Each row as one line, to compare rankings by.
    pub async fn ranking(&self) -> Vec<String> {
        let page = self.page().await;
        let rows = page.rows.iter().map(|row| row.listed());
        rows.map(|row| format!("{} {:?} {:?}", row.candidate.row.headline, row.status, row.fit)).collect()
    }

    /// The traffic since this was last called.
    pub fn traffic(&self) -> Traffic {
        std::mem::take(&mut self.memory.contents().traffic)
    }

    pub fn result(&self, path: &str) -> Option<String> {
        self.memory.contents().buckets[1].get(path).map(|bytes| String::from_utf8_lossy(bytes).into())
    }
}
