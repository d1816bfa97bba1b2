//! A pool's text, laid out for filters and searches. Each part is built when it is first needed.

use std::{hash::Hash, sync::OnceLock};

use foldhash::HashMap;
use memchr::memmem::Finder;

use crate::{
    Pool, blind,
    filter::{Location, value_of},
    words::{fold, fold_into},
};

#[derive(Debug, Default)]
pub(crate) struct Index {
    headlines: OnceLock<Texts>,
    blind_headlines: OnceLock<Texts>,
    names_and_locations: OnceLock<Texts>,
    locations: OnceLock<Interned<Option<Location>>>,
    columns: OnceLock<Vec<OnceLock<Interned<String>>>>,
}

/// A clone starts empty, since its pool may be about to change.
impl Clone for Index {
    fn clone(&self) -> Self {
        Self::default()
    }
}

/// An index is derived, so it never makes two pools differ.
impl PartialEq for Index {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// One folded text for each candidate, in one buffer, so that a phrase is sought in all by a single scan.
#[derive(Debug)]
pub(crate) struct Texts {
    /// Two spaces stand between neighbours, so no phrase matches across them.
    buffer: String,
    ends: Vec<usize>,
}

impl Texts {
    fn new<Parts: IntoIterator<Item: AsRef<str>>>(texts: impl Iterator<Item = Parts>) -> Self {
        let mut buffer = String::new();
        let ends = texts
            .map(|parts| {
                parts.into_iter().for_each(|part| fold_into(part.as_ref(), &mut buffer));
                buffer.len()
            })
            .collect();
        Self { buffer, ends }
    }

    /// Sets `found` for each text that holds `phrase`.
    pub(crate) fn mark(&self, phrase: &str, found: &mut [bool]) {
        let finder = Finder::new(phrase);
        let (mut from, mut text) = (0, 0);
        while let Some(offset) = finder.find(&self.buffer.as_bytes()[from..]) {
            while self.ends[text] <= from + offset {
                text += 1;
            }
            found[text] = true;
            from = self.ends[text];
        }
    }
}

/// One value for each candidate, where many share it, so that each distinct one is made and tested once.
#[derive(Debug)]
pub(crate) struct Interned<T> {
    values: Vec<T>,
    each: Vec<u32>,
}

impl<T> Interned<T> {
    fn new<K: Copy + Eq + Hash>(keys: impl Iterator<Item = K>, make: impl Fn(K) -> T) -> Self {
        let (mut values, mut places) = (Vec::new(), HashMap::default());
        let each = keys
            .map(|key| {
                *places.entry(key).or_insert_with(|| {
                    values.push(make(key));
                    values.len() as u32 - 1
                })
            })
            .collect();
        Self { values, each }
    }

    /// For each candidate, whether `test` holds for their value.
    pub(crate) fn test(&self, test: impl Fn(&T) -> bool) -> Vec<bool> {
        let holds: Vec<bool> = self.values.iter().map(test).collect();
        self.each.iter().map(|&value| holds[value as usize]).collect()
    }
}

impl Pool {
    /// For each candidate, whether every word of `query` is, or begins, a word of their headline, name or location.
    /// A blank query finds everyone, and one of signs alone finds no one.
    pub fn search(&self, query: &str) -> Vec<bool> {
        self.search_in(&[self.folded_headlines(), self.folded_names_and_locations()], query)
    }

    /// The same among the words that a blind review shows, so that who is found tells nothing of the rest.
    pub fn search_blind(&self, query: &str) -> Vec<bool> {
        let headlines = self.candidates.iter().map(|candidate| [blind::headline(&candidate.row.headline)]);
        self.search_in(&[self.index.blind_headlines.get_or_init(|| Texts::new(headlines))], query)
    }

    fn search_in(&self, texts: &[&Texts], query: &str) -> Vec<bool> {
        let words = fold(query);
        let mut matches = vec![words != " " || query.trim().is_empty(); self.candidates.len()];
        for word in words.split_whitespace() {
            let mut found = vec![false; matches.len()];
            for texts in texts {
                texts.mark(&format!(" {word}"), &mut found);
            }
            matches.iter_mut().zip(found).for_each(|(matches, found)| *matches &= found);
        }
        matches
    }

    pub(crate) fn folded_headlines(&self) -> &Texts {
        let headlines = self.candidates.iter().map(|candidate| [candidate.row.headline.as_str()]);
        self.index.headlines.get_or_init(|| Texts::new(headlines))
    }

    pub(crate) fn locations(&self) -> &Interned<Option<Location>> {
        let locations = self.candidates.iter().map(|candidate| candidate.row.location.as_deref());
        self.index.locations.get_or_init(|| Interned::new(locations, |location| location.map(Location::of)))
    }

    pub(crate) fn values(&self, column: usize) -> &Interned<String> {
        let columns =
            self.index.columns.get_or_init(|| self.columns.iter().map(|_| OnceLock::new()).collect());
        let cells = self.candidates.iter().map(|candidate| candidate.row.cells.get(column));
        columns[column].get_or_init(|| Interned::new(cells, value_of))
    }

    fn folded_names_and_locations(&self) -> &Texts {
        let rows = self.candidates.iter().map(|candidate| &candidate.row);
        let texts = rows.map(|row| [row.name.as_deref(), row.location.as_deref()].into_iter().flatten());
        self.index.names_and_locations.get_or_init(|| Texts::new(texts))
    }
}
