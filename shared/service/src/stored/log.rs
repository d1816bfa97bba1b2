//! A role's log of decisions and edits, and where it leaves each candidate.

use std::{hash::Hash, sync::Arc};

use foldhash::HashMap;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use shortlist_domain::{DecisionKind, Key, Verdict};

use super::{
    document::{Document, Versioned, key, sortable},
    heads::{Heads, Role, Settings},
};
use crate::{
    Name, Store,
    error::Result,
    ports::{RecordKey, Write},
};

/// What someone did to a role.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Act {
    /// Made it.
    Created(Settings),
    /// Changed what it asks for.
    Edited {
        /// What it asks for from then on.
        settings: Settings,
        /// Whether earlier stars and rejections stopped counting.
        afresh: bool,
    },
    /// Closed it.
    Closed,
    /// Opened it again.
    Reopened,
    /// Decided on a candidate.
    Decided {
        /// The candidate.
        key: Key,
        /// The decision.
        kind: DecisionKind,
        /// What they wrote with it.
        note: Option<String>,
    },
    /// Took a decision back.
    Undone {
        /// The candidate.
        key: Key,
        /// The number of the decision's entry.
        entry: u64,
    },
    /// Decided on someone who has since been erased.
    Erased,
}

impl Act {
    /// The candidate that it is about.
    pub fn candidate(&self) -> Option<Key> {
        match self {
            Self::Decided { key, .. } | Self::Undone { key, .. } => Some(*key),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LogEntry {
    pub role: Name,
    /// The role's counter once this had happened.
    pub number: u64,
    /// The role's revision then.
    pub revision: u64,
    pub at: Timestamp,
    /// `None` where the service made the role from a folder's name.
    pub by: Option<String>,
    pub act: Act,
}

impl Document for LogEntry {
    fn key(&self) -> RecordKey {
        key(partition(&self.role), sortable(self.number))
    }
}

fn partition(role: &Name) -> String {
    format!("log#{role}")
}

/// The stored entries of a role numbered `first` to `last`.
pub async fn entries(store: &Store, role: &Name, first: u64, last: u64) -> Result<Vec<Versioned<LogEntry>>> {
    if first > last {
        return Ok(Vec::new());
    }
    store.list_between(&partition(role), &sortable(first), &sortable(last)).await
}

/// Counts `act` on the role, and gives its entry. The role must be written in the same commit.
pub fn append(store: &Store, heads: &mut Heads, by: Option<&str>, act: Act) -> (LogEntry, Write) {
    heads.role.counter += 1;
    let entry = Versioned::new(LogEntry {
        role: heads.role.name.clone(),
        number: heads.role.counter,
        revision: heads.revision(),
        at: store.clock.now(),
        by: by.map(Into::into),
        act,
    });
    let write = entry.put();
    (entry.value, write)
}

/// A decision that stands, or that an undo would bring back.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Said {
    /// What was decided.
    pub kind: DecisionKind,
    /// Who decided.
    pub by: String,
    /// When.
    pub at: Timestamp,
    /// What they wrote with it.
    pub note: Option<String>,
    /// The first revision that shows it.
    pub revision: u64,
    pub(crate) entry: u64,
}

/// The decisions on one candidate that were not undone, oldest first.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Standing(Vec<Said>);

impl Standing {
    /// The decisions, oldest first.
    pub fn all(&self) -> &[Said] {
        &self.0
    }

    /// The decision that stands.
    pub fn last(&self) -> Option<&Said> {
        self.0.last()
    }

    /// Whether one recruiter's last word is a star and another's a rejection.
    pub fn is_disputed(&self) -> bool {
        let teaching = self.0.iter().filter(|said| said.kind != DecisionKind::Unavailable);
        let last_words: HashMap<&str, DecisionKind> = teaching.map(|said| (&*said.by, said.kind)).collect();
        [DecisionKind::Star, DecisionKind::Reject]
            .iter()
            .all(|kind| last_words.values().any(|word| word == kind))
    }

    pub(crate) fn verdict(&self) -> Verdict {
        self.0.iter().fold(Verdict::default(), |verdict, said| verdict.then(said.kind))
    }

    /// The number of the entry since which the candidate teaches what they do.
    pub(crate) fn since(&self) -> u64 {
        let lesson = self.0.iter().rfind(|said| said.kind != DecisionKind::Unavailable);
        lesson.or(self.last()).map_or(0, |said| said.entry)
    }

    pub(crate) fn notes_mut(&mut self) -> impl Iterator<Item = &mut String> {
        self.0.iter_mut().filter_map(|said| said.note.as_mut())
    }

    /// Takes in an entry that is about this candidate, or about the whole role.
    pub(crate) fn apply(&mut self, entry: &LogEntry) {
        match &entry.act {
            Act::Decided { kind, note, .. } => {
                let by = entry.by.clone().unwrap_or_default();
                // Rewording a note is not one more decision to undo.
                self.0.pop_if(|last| last.by == by && last.kind == *kind);
                let LogEntry { at, revision, number, .. } = *entry;
                self.0.push(Said { kind: *kind, by, at, note: note.clone(), revision, entry: number });
            }
            Act::Undone { entry, .. } => self.0.retain(|said| said.entry != *entry),
            Act::Edited { afresh: true, .. } => {
                self.0 = self.0.pop_if(|last| last.kind == DecisionKind::Unavailable).into_iter().collect();
            }
            _ => {}
        }
    }
}

/// A role's entries, in order.
#[derive(Clone, Default)]
pub struct Log(Vec<Arc<LogEntry>>);

impl Log {
    /// The log as far as `role`'s counter. A warm process reads only the entries that are new to it.
    pub async fn read(store: &Store, role: &Role) -> Result<Arc<Self>> {
        let (slot, edition) = (partition(&role.name), format!("{}-{}", role.born_at, role.cleared_at));
        let known = store.wholes.peek::<Self>(&slot, &edition).unwrap_or_default();
        let next = known.0.last().map_or(role.born_at, |entry| entry.number + 1);
        if next == role.counter + 1 {
            return Ok(known);
        }
        let mut log = known.0[..known.0.partition_point(|entry| entry.number <= role.counter)].to_vec();
        let fresh = entries(store, &role.name, next, role.counter).await?;
        log.extend(fresh.into_iter().map(|entry| Arc::new(entry.value)));
        let log = Arc::new(Self(log));
        if log.0.len() > known.0.len() {
            store.wholes.put(&slot, &edition, log.clone(), log.0.len() * 300);
        }
        Ok(log)
    }

    pub fn iter(&self) -> impl Iterator<Item = &LogEntry> {
        self.0.iter().map(|entry| &**entry)
    }
}

/// Replays `entries` for the candidates that `identify` knows. Two keys may be one candidate.
pub fn standings<'a, C: Eq + Hash>(
    entries: impl Iterator<Item = &'a LogEntry>,
    identify: impl Fn(Key) -> Option<C>,
) -> HashMap<C, Standing> {
    let mut standings = HashMap::<C, Standing>::default();
    for entry in entries {
        match entry.act.candidate() {
            Some(key) => {
                identify(key).into_iter().for_each(|who| standings.entry(who).or_default().apply(entry))
            }
            None if entry.act == Act::Erased => {}
            None => standings.values_mut().for_each(|standing| standing.apply(entry)),
        }
    }
    standings.retain(|_, standing| standing.last().is_some());
    standings
}
