//! What the encoder makes of a pool.

use std::collections::HashMap;

use shortlist_domain::{Pool, Reading};
use shortlist_encoder::Reader;

use crate::progress;

/// The reading of each candidate's headline. Equal headlines share one.
pub struct Readings {
    distinct: Vec<Reading>,
    each: Vec<usize>,
}

impl Readings {
    /// For a method that looks only at the text.
    pub fn blank(pool: &Pool) -> Self {
        Self { distinct: vec![Reading::default()], each: vec![0; pool.candidates.len()] }
    }

    /// Reads each distinct headline once.
    pub fn of(pool: &Pool, reader: &Reader) -> anyhow::Result<Self> {
        let (mut headlines, mut places) = (Vec::new(), HashMap::new());
        let each = pool.candidates.iter().map(|candidate| {
            *places.entry(candidate.row.headline.as_str()).or_insert_with_key(|headline| {
                headlines.push(*headline);
                headlines.len() - 1
            })
        });
        let each = each.collect();
        let bar = progress::bar("Reading headlines", headlines.len());
        Ok(Self { distinct: reader.read_headlines(&headlines, &|finished| bar.inc(finished as u64))?, each })
    }

    /// One candidate's.
    pub fn get(&self, candidate: usize) -> &Reading {
        &self.distinct[self.each[candidate]]
    }

    /// Each candidate's, in the pool's order.
    pub fn each(&self) -> Vec<&Reading> {
        self.each.iter().map(|&at| &self.distinct[at]).collect()
    }
}
