//! Training that is too heavy for a star: when it is due, the job that does it, and the models that it promotes.
//!
//! A *subject* is what a model is for: a role, or with `None` the weights shared by all roles.

#[cfg(feature = "trainer")]
mod attempt;
mod dispatch;
mod due;
mod holder;
#[cfg(feature = "trainer")]
pub mod job;
pub(crate) mod probes;
mod retire;

pub use dispatch::dispatch;
pub use due::{NEW_DECISIONS, Status, status};
pub use holder::go_back;
pub(crate) use retire::{retire, retire_any};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// What became of a model, or of a job.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = TrainingOutcome)]
pub enum Outcome {
    /// It passed the gate, and is in use.
    Promoted,
    /// It did not.
    TurnedDown,
    /// It may no longer be used, and is removed.
    Retired,
    /// Someone went back to the model before it.
    RolledBack,
    /// The job failed, or was lost.
    Failed,
}

/// One line of history about training.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = Training)]
pub struct Report {
    /// Whether it concerns every role, and not one role's deep RankNet.
    pub shared: bool,
    /// What happened.
    pub outcome: Outcome,
    /// Why, with the figures.
    pub detail: String,
}
