//! What each star had gained from the decisions before it.

use std::collections::HashSet;

use shortlist_domain::{Decided, Gain, Ranking, Status};
use shortlist_report::MOST_GAINS;

use super::decisions::Decisions;
use crate::progress;

/// The gains of the latest stars, oldest first, at the cost of one `rank` each. A star on someone who was already
/// decided, or is filtered out, has none.
pub(super) fn replay(
    decisions: &Decisions,
    rank: impl Fn(&[Decided]) -> anyhow::Result<Ranking>,
) -> anyhow::Result<Vec<Gain>> {
    let stars: Vec<_> = decisions.stars().rev().take(MOST_GAINS).collect();
    let mut gains = Vec::new();
    if stars.is_empty() {
        return Ok(gains);
    }
    let bar = progress::bar("Replaying stars", stars.len());
    let untaught: Vec<u32> = rank(&[])?.entries.iter().map(|entry| entry.candidate).collect();
    for (before, star) in stars.into_iter().rev() {
        let mut open = rank(&decisions.decided_before(before))?.entries;
        open.retain(|entry| matches!(entry.status, Status::Shortlisted | Status::BelowCutoff));
        if let Some(position) = open.iter().position(|entry| entry.candidate == star) {
            let open: HashSet<u32> = open.iter().map(|entry| entry.candidate).collect();
            gains.push(Gain::new(star, position + 1, &untaught, |candidate| open.contains(&candidate)));
        }
        bar.inc(1);
    }
    Ok(gains)
}
