//! What recruiters say about candidates.

use serde::{Deserialize, Serialize};

/// One thing that a recruiter can say.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DecisionKind {
    /// Wanted. It teaches.
    Star,
    /// Not wanted. It teaches.
    Reject,
    /// Cannot be had. It only hides, and leaves an earlier star or rejection teaching.
    Unavailable,
}

/// Where a candidate's decisions leave them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Verdict {
    /// What they teach: `true` for a star, `false` for a rejection.
    pub wanted: Option<bool>,
    /// Whether they are hidden.
    pub unavailable: bool,
}

impl Verdict {
    /// The verdict after one more decision.
    #[must_use]
    pub fn then(self, kind: DecisionKind) -> Self {
        match kind {
            DecisionKind::Star => Self { wanted: Some(true), unavailable: false },
            DecisionKind::Reject => Self { wanted: Some(false), unavailable: false },
            DecisionKind::Unavailable => Self { unavailable: true, ..self },
        }
    }
}

/// A verdict on one candidate of a pool.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Decided {
    /// Their place in the pool.
    pub candidate: u32,
    /// The verdict.
    pub verdict: Verdict,
}
