//! Rows merged into people.

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use crate::{Column, Identity, Key, Row, Sheet};

/// One person.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Candidate {
    /// The key from their first row.
    pub key: Key,
    /// Every other key that names them and no one else in the pool.
    pub old_keys: Vec<Key>,
    /// Their rows, merged field by field. The cells follow the pool's columns.
    pub row: Row,
    /// The number, from 0, of the sheet in which they first came.
    pub first_sheet: u32,
    /// Where others have the same name, headline and location: the place in the pool of the first of them all.
    pub look_alike: Option<u32>,
}

impl Candidate {
    /// Their key, then their old keys.
    pub fn keys(&self) -> impl Iterator<Item = Key> + Clone + '_ {
        std::iter::once(self.key).chain(self.old_keys.iter().copied())
    }
}

/// The candidates of a set of sheets, in the order in which they first came.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pool {
    /// Every column of every sheet.
    pub columns: Vec<Column>,
    /// One for each person.
    pub candidates: Vec<Candidate>,
}

/// Merges sheets, oldest first, into a [`Pool`].
#[derive(Default)]
pub struct PoolBuilder {
    pool: Pool,
    places: HashMap<Key, usize>,
    sheets: u32,
}

impl PoolBuilder {
    /// Adds the next sheet.
    pub fn add(&mut self, sheet: Sheet) {
        if self.pool.columns.is_empty() {
            self.pool.columns = sheet.columns;
        }
        for row in sheet.rows {
            let key = Identity::of(&row).key();
            let next = self.pool.candidates.len();
            let place = *self.places.entry(key).or_insert(next);
            match self.pool.candidates.get_mut(place) {
                Some(known) => known.row = row,
                None => self.pool.candidates.push(Candidate {
                    key,
                    old_keys: Vec::new(),
                    row,
                    first_sheet: self.sheets,
                    look_alike: None,
                }),
            }
        }
        self.sheets += 1;
    }

    /// The pool.
    pub fn finish(self) -> Pool {
        self.pool
    }
}
