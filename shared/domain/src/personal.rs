//! The words of a headline that describe the person and not the work.

use std::ops::Range;

const PRONOUNS: [&str; 3] = ["she/her", "he/him", "they/them"];

/// The bytes of `headline` that are left out of scoring and hidden in a blind review, in order and apart.
pub fn spans(headline: &str) -> Vec<Range<usize>> {
    let lower = headline.to_ascii_lowercase();
    let mut spans: Vec<_> = PRONOUNS
        .iter()
        .flat_map(|pronouns| lower.match_indices(pronouns))
        .map(|(start, found)| start..start + found.len())
        .collect();
    spans.sort_by_key(|span| span.start);
    spans
}
