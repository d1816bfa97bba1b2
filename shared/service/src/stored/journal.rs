//! What happened around a role without changing its revision.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
pub use shortlist_domain::Gain;

use super::document::{Document, Versioned, key, sortable};
use crate::{
    Name, Store,
    error::Result,
    ports::{RecordKey, Write},
};

/// How a ranking differed from the one before.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Difference {
    /// How many it ranks.
    pub total: usize,
    /// How many are on its shortlist.
    pub shortlisted: usize,
    /// How many came onto the shortlist.
    pub entered: usize,
    /// How many left it.
    pub left: usize,
    /// How many have another rank.
    pub moved: usize,
    /// For the stars that are new in it, what the earlier stars and rejections had gained.
    pub gains: Vec<Gain>,
}

/// Something that a role's history shows beside its log and its uploads.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Occurrence {
    /// A ranking was published.
    Ranked(Difference),
    /// Someone took candidates out of the product.
    Exported {
        /// As what.
        format: String,
        /// How many.
        rows: usize,
        /// With which of the file's columns.
        columns: Vec<String>,
    },
    /// The model of every role changed.
    ModelChanged {
        /// To which.
        model: String,
    },
    /// A model was trained or given up, or the job failed.
    Training(crate::training::Report),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct JournalEntry {
    /// `None` for what concerns every role.
    pub role: Option<Name>,
    pub id: String,
    pub revision: u64,
    pub at: Timestamp,
    pub by: Option<String>,
    pub occurrence: Occurrence,
}

impl Document for JournalEntry {
    fn key(&self) -> RecordKey {
        key(partition(self.role.as_ref()), format!("{}-{}", sortable(self.revision), self.id))
    }
}

fn partition(role: Option<&Name>) -> String {
    format!("history#{}", role.map_or("", Name::as_str))
}

pub fn note(
    store: &Store,
    role: Option<&Name>,
    revision: u64,
    by: Option<&str>,
    occurrence: Occurrence,
) -> Write {
    let (role, by, at) = (role.cloned(), by.map(Into::into), store.clock.now());
    Versioned::new(JournalEntry { role, id: store.clock.unique(), revision, at, by, occurrence }).put()
}

pub async fn entries(store: &Store, role: Option<&Name>) -> Result<Vec<Versioned<JournalEntry>>> {
    store.list(&partition(role)).await
}
