//! Exports and charts.

#![forbid(unsafe_code)]

mod explanation;
mod export;
mod impact;
mod listed;

pub use explanation::{Explanation, InfluenceJson};
pub use export::{ExportError, Format, export};
pub use impact::{Impact, ImpactGroup, ImpactRate, impact};
pub use listed::{CandidateJson, Listed, PlaceJson};
