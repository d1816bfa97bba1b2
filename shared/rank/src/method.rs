//! The one way in which any ranking method is run.

use shortlist_domain::{Decided, Fit, Reading};

use crate::{Learner, Model};

/// Texts and their readings, in the same order.
#[derive(Clone, Copy, Debug)]
pub struct Texts<'a> {
    /// As they were typed.
    pub texts: &'a [&'a str],
    /// As the encoder read them.
    pub readings: &'a [&'a Reading],
}

/// One role, as a method sees it.
#[derive(Clone, Copy, Debug)]
pub struct Query<'a> {
    /// The role's keyword phrases. A candidate needs to match only one.
    pub keywords: Texts<'a>,
    /// The pool's headlines, in its order.
    pub headlines: Texts<'a>,
    /// One for each decided candidate, oldest decision first.
    pub decided: &'a [Decided],
}

/// A way to score a pool. One is made for a pool, so that what is costly is done once, and then asked about many
/// roles and decisions.
pub trait Method: Sync {
    /// A score from 0 to 1 for each headline; higher is better. [`crate::arrange`] makes a ranking of them.
    fn scores(&self, query: &Query) -> Vec<Fit>;

    /// Whether it can also score a pool that it was not made for.
    fn takes_any_pool(&self) -> bool {
        false
    }
}

impl Method for Model {
    fn takes_any_pool(&self) -> bool {
        true
    }

    fn scores(&self, query: &Query) -> Vec<Fit> {
        let keywords = query.keywords.readings.iter().copied();
        Learner::learn(self, keywords, query.headlines.readings, query.decided).1
    }
}
