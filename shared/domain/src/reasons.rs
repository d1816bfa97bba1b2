//! Why a candidate has their fit.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::Fit;

/// What went into one fit.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Reasons {
    /// The bytes of the headline that counted. `None` where it says nothing about work.
    pub part: Option<Range<usize>>,
    /// The occupation that this part was read as, where one is near enough to name.
    pub occupation: Option<String>,
    /// Which of the role's keyword phrases it matched best.
    pub keyword: usize,
    /// The fit before any decision.
    pub prior: Fit,
    /// The few decisions that moved the fit most, largest first.
    pub influences: Vec<Influence>,
    /// What the role's deep RankNet added to the fit, where it has one.
    pub boost: Option<f32>,
}

/// What one decision did to a fit.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Influence {
    /// The place in the pool of the candidate who was decided on.
    pub candidate: u32,
    /// `true` for a star, `false` for a rejection.
    pub wanted: bool,
    /// The change in fit.
    pub shift: f32,
}
