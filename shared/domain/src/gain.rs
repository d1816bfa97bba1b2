//! What the decisions before a star did for it.

use serde::{Deserialize, Serialize};

/// Where a candidate stood among the undecided just before they were starred, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Gain {
    /// In the ranking that the recruiter had.
    pub place: usize,
    /// Among the same people, by the keywords alone.
    pub place_untaught: usize,
}

impl Gain {
    /// For the candidate `star`, who stood at `place`. `untaught` is the pool in the order that the keywords alone
    /// give, and `was_open` says who was undecided and through the filter.
    pub fn new(star: u32, place: usize, untaught: &[u32], was_open: impl Fn(u32) -> bool) -> Self {
        let ahead = untaught.iter().copied().take_while(|&candidate| candidate != star);
        Self { place, place_untaught: 1 + ahead.filter(|&candidate| was_open(candidate)).count() }
    }
}
