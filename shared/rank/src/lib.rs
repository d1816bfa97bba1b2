//! RankNet, calibration, cut-off, reasons and metrics.
//!
//! Invariant: no I/O and no clock. The same inputs give the same output, on any number of threads.

#![forbid(unsafe_code)]

mod cutoff;
pub mod deep;
mod device;
pub mod evaluation;
mod evidence;
mod learner;
mod likeness;
mod method;
pub mod metrics;
mod model;
mod network;
mod order;
mod panel;
mod prior;
mod ranknet;
mod rescale;
pub mod review;
mod stopping;
mod summary;
#[cfg(test)]
mod tests;
pub mod training;

use shortlist_domain::{Decided, Ranking, Reading};

pub use device::Device;
pub use evidence::Evidence;
pub use learner::Learner;
pub use method::{Method, Query, Texts};
pub use model::Model;
pub use order::arrange;
pub use training::TrainingError;

/// Everything that a ranking depends on.
#[derive(Clone, Copy, Debug)]
pub struct Inputs<'a> {
    /// The weights shared by all roles.
    pub model: &'a Model,
    /// The role's keyword phrases. A candidate needs to match only one.
    pub keywords: &'a [Reading],
    /// One for each candidate, in the pool's order.
    pub readings: &'a [&'a Reading],
    /// One for each decided candidate, oldest decision first.
    pub decided: &'a [Decided],
    /// For each candidate, whether they pass the filter.
    pub passes: &'a [bool],
    /// The share of the good candidates that the shortlist should hold.
    pub recall: f32,
}

/// A ranking, and what was learned to make it.
#[derive(Clone, Debug)]
pub struct Ranked {
    /// Order, fit and cut-off.
    pub ranking: Ranking,
    /// It explains any fit of the ranking.
    pub learner: Learner,
}

/// Learns from a role's decisions and ranks its pool.
pub fn rank(inputs: &Inputs) -> Ranked {
    let (learner, fits) = Learner::learn(inputs.model, inputs.keywords, inputs.readings, inputs.decided);
    Ranked { ranking: arrange(&fits, inputs.decided, inputs.passes, inputs.recall), learner }
}
