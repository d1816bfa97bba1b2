//! What is left of an erased person: salted hashes, which know them again and say nothing about them.

use foldhash::{HashMap, HashSet};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use shortlist_domain::{Candidate, Filter, Identity, Key, Row, words::fold};

use super::{
    document::{Document, Versioned, key, sortable},
    heads::Organisation,
};
use crate::{Act, Store, error::Result, ports::RecordKey};

pub const ERASURES: &str = "erasures";

/// A request to erase one person, and its receipt.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Erasure {
    /// Its number, from 1.
    pub number: u64,
    /// Who asked.
    pub by: String,
    /// When. From then on no read shows the person.
    pub requested_at: Timestamp,
    /// When the last of them left storage.
    pub finished_at: Option<Timestamp>,
    /// How many candidates they were, over all pools and with their look-alikes.
    pub candidates: usize,
    /// In how many pools.
    pub pools: usize,
    pub(crate) tombstone: Tombstone,
    /// Their keys, unsalted, until it is finished.
    pub(crate) keys: Vec<Key>,
}

impl Erasure {
    pub(crate) fn address(number: u64) -> RecordKey {
        key(ERASURES, sortable(number))
    }

    pub(crate) async fn between(store: &Store, first: u64, last: u64) -> Result<Vec<Versioned<Self>>> {
        if first > last {
            return Ok(Vec::new());
        }
        store.list_between(ERASURES, &sortable(first), &sortable(last)).await
    }
}

impl Document for Erasure {
    fn key(&self) -> RecordKey {
        Self::address(self.number)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tombstone {
    /// Whether they had a profile link. If so, a row with another link is someone else.
    linked: bool,
    /// Of each of their keys, and of their rows without the id.
    hashes: Vec<Key>,
    /// Of their names, each with its count of words: to find them in notes and raw files. Kept until the sweep.
    pub names: Vec<(usize, Key)>,
}

fn salted(salt: &str, key: Key) -> Key {
    Key::of(&[salt, &key.to_string()])
}

impl Tombstone {
    pub fn add(&mut self, salt: &str, candidate: &Candidate) {
        let identity = Identity::of(&candidate.row);
        self.linked |= identity.link.is_some();
        // Without a name, a headline and a place are all that a stranger with the same job has too.
        let telling = candidate.row.name.is_some() || identity.key() == identity.row;
        let keys = candidate.keys().chain(identity.link).chain(identity.email);
        self.hashes.extend(keys.chain(telling.then_some(identity.likeness)).map(|key| salted(salt, key)));
        self.hashes.sort();
        self.hashes.dedup();

        // Letters after a comma are left out of notes: "Ada Quill, SHRM-CP".
        let name = candidate.row.name.as_deref().unwrap_or_default();
        for name in [name, name.split(',').next().unwrap_or_default()].map(fold) {
            let words: Vec<&str> = name.split_whitespace().collect();
            let reversed: Vec<&str> = words.iter().rev().copied().collect();
            for words in [&words, &reversed].into_iter().filter(|words| words.len() > 1) {
                self.names.push((words.len(), name_hash(salt, words)));
            }
        }
        self.names.sort();
        self.names.dedup();
    }
}

fn name_hash(salt: &str, words: &[&str]) -> Key {
    Key::of(&[&[salt], words].concat())
}

/// Some tombstones, ready to be asked about many rows.
#[derive(Default)]
pub struct Erased {
    salt: String,
    /// For each hash, whether everyone that it stands for had a link.
    hashes: HashMap<Key, bool>,
    names: HashSet<Key>,
    name_lengths: Vec<usize>,
}

impl Erased {
    pub fn new<'a>(salt: &str, tombstones: impl IntoIterator<Item = &'a Tombstone>) -> Self {
        let mut erased = Self { salt: salt.into(), ..Self::default() };
        for tombstone in tombstones {
            for &hash in &tombstone.hashes {
                *erased.hashes.entry(hash).or_insert(true) &= tombstone.linked;
            }
            erased.names.extend(tombstone.names.iter().map(|&(_, hash)| hash));
            erased.name_lengths.extend(tombstone.names.iter().map(|&(length, _)| length));
        }
        erased.name_lengths.sort();
        erased.name_lengths.dedup();
        erased
    }

    /// Everyone erased after the first `skipped` erasures.
    pub async fn after(store: &Store, organisation: &Organisation, skipped: u64) -> Result<Self> {
        let erasures = Erasure::between(store, skipped + 1, organisation.erasures).await?;
        Ok(Self::new(&organisation.salt, erasures.iter().map(|erasure| &erasure.tombstone)))
    }

    /// Those who are still in storage, and whom every read must hide.
    pub async fn unpurged(store: &Store, organisation: &Organisation) -> Result<Self> {
        Self::after(store, organisation, organisation.purged).await
    }

    pub fn is_empty(&self) -> bool {
        self.hashes.is_empty()
    }

    pub fn has_key(&self, key: Key) -> bool {
        !self.is_empty() && self.hashes.contains_key(&salted(&self.salt, key))
    }

    pub fn covers(&self, row: &Row) -> bool {
        if self.is_empty() {
            return false;
        }
        let identity = Identity::of(row);
        let anonymous = identity.key() == identity.row;
        let likeness = (anonymous || row.name.is_some()).then_some(identity.likeness);
        let same_person = |key| match self.hashes.get(&salted(&self.salt, key)) {
            Some(&linked) => !linked || identity.link.is_none(),
            None => false,
        };
        identity.link.is_some_and(|link| self.has_key(link))
            || [identity.email, likeness, anonymous.then_some(identity.row)]
                .into_iter()
                .flatten()
                .any(same_person)
    }

    /// Whether free text holds the link, email or name of anyone erased.
    pub fn is_mentioned_in(&self, text: &str) -> bool {
        let tokens = text.split(|c: char| c.is_whitespace() || "<>()[]\",;".contains(c));
        let by_address = tokens.map(|token| token.trim_end_matches(['.', '!', '?', ':'])).any(|token| {
            token.contains('@') && self.has_key(Identity::email_key(token))
                || token.contains('/') && self.has_key(Identity::link_key(token))
        });
        by_address
            || !self.names.is_empty() && {
                let folded = fold(text);
                let words: Vec<&str> = folded.split_whitespace().collect();
                let mut runs = self.name_lengths.iter().flat_map(|&length| words.windows(length));
                runs.any(|run| self.names.contains(&name_hash(&self.salt, run)))
            }
    }

    /// Whether any row of a dropped file mentions anyone erased, whatever its columns.
    pub fn is_mentioned_in_file(&self, bytes: &[u8]) -> bool {
        !self.is_empty() && shortlist_intake::any_row(bytes, |cells| self.is_mentioned_in(&cells.join(" ")))
    }

    /// Takes anyone erased out of a log entry, and says whether that changed it.
    pub fn scrub(&self, act: &mut Act) -> bool {
        match act {
            _ if act.candidate().is_some_and(|key| self.has_key(key)) => {
                *act = Act::Erased;
                true
            }
            Act::Decided { note: Some(note), .. } => self.redact(note),
            Act::Created(settings) | Act::Edited { settings, .. } => self.scrub_filter(&mut settings.filter),
            _ => false,
        }
    }

    /// Takes out the values by which a filter excludes anyone erased, and says whether there were any.
    pub fn scrub_filter(&self, filter: &mut Filter) -> bool {
        let lists = filter.exclude_values.values_mut();
        let removed = lists.map(|values| values.extract_if(.., |value| self.is_mentioned_in(value)).count());
        removed.sum::<usize>() > 0
    }

    /// Replaces a note that mentions anyone erased, and says whether it did.
    pub fn redact(&self, note: &mut String) -> bool {
        let mentioned = !self.is_empty() && self.is_mentioned_in(note);
        if mentioned {
            *note = "(removed: it named someone who was erased)".into();
        }
        mentioned
    }
}
