//! Order, fit and cut-off.

use serde::{Deserialize, Serialize};

/// A probability in `0.0..=1.0`. Never NaN, so rankings have a total order.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Serialize, Deserialize)]
#[serde(from = "f32")]
pub struct Fit(f32);

impl Fit {
    /// The probability.
    pub fn get(self) -> f32 {
        self.0
    }
}

impl From<f32> for Fit {
    fn from(probability: f32) -> Self {
        Self(if probability > 0.0 { probability.min(1.0) } else { 0.0 })
    }
}

/// Where a candidate stands. The variants are in the order of a ranking.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    /// Starred.
    Starred,
    /// Undecided, through the filter and above the cut-off.
    Shortlisted,
    /// Undecided and through the filter, but below the cut-off.
    BelowCutoff,
    /// Undecided, and removed by the filter.
    Filtered,
    /// Marked unavailable, or not to be contacted.
    Unavailable,
    /// Rejected.
    Rejected,
}

impl Status {
    /// Every status, in order.
    pub const ALL: [Self; 6] = [
        Self::Starred,
        Self::Shortlisted,
        Self::BelowCutoff,
        Self::Filtered,
        Self::Unavailable,
        Self::Rejected,
    ];

    /// Whether it counts towards the shortlist.
    pub fn on_shortlist(self) -> bool {
        self <= Self::Shortlisted
    }

    /// The name that users see.
    pub fn name(self) -> &'static str {
        match self {
            Self::Starred => "starred",
            Self::Shortlisted => "shortlisted",
            Self::BelowCutoff => "below_cutoff",
            Self::Filtered => "filtered",
            Self::Unavailable => "unavailable",
            Self::Rejected => "rejected",
        }
    }
}

/// One line of a ranking.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    /// The candidate's place in the pool.
    pub candidate: u32,
    /// Their fit.
    pub fit: Fit,
    /// Where they stand.
    pub status: Status,
}

/// Where the shortlist ends, and what that is expected to cost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Cutoff {
    /// The least fit that is shortlisted.
    pub fit: Fit,
    /// An estimate of the share of good candidates that the shortlist holds.
    pub estimated_recall: f32,
    /// An estimate of how many good candidates stand below it.
    pub likely_good_below: f32,
    /// Whether a run of rejections has certified the role's recall, so that the review can stop.
    pub can_stop: bool,
}

/// Everyone in a pool, by status and then by falling fit. Ties keep the pool's order.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Ranking {
    /// One for each candidate.
    pub entries: Vec<Entry>,
    /// The cut-off.
    pub cutoff: Cutoff,
}
