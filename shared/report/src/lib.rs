//! Exports and charts.

#![forbid(unsafe_code)]

mod chart;
mod explanation;
mod export;
mod impact;
mod listed;
mod page;
mod tally;
mod text;

pub use explanation::{Explanation, InfluenceJson};
pub use export::{ExportError, Format, export};
pub use impact::{Impact, ImpactGroup, ImpactRate, impact};
pub use listed::{CandidateJson, Listed, PlaceJson};
pub use page::{
    Comparison, Epoch, Learners, MOST_GAINS, MethodScores, Methods, Quality, REPORT_POLICY, Report, Trial,
    cutoff_estimate,
};
