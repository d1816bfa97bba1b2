//! Where the shortlist ends.

use shortlist_domain::{Cutoff, Decided, Entry, Fit};

/// The cut-off for the `undecided` who pass the filter, by falling fit.
pub(crate) fn draw(undecided: &[Entry], _decided: &[Decided], _recall: f32) -> Cutoff {
    let fit = Fit::from(0.4);
    let expected = |entries: &[Entry]| entries.iter().map(|entry| entry.fit.get()).sum::<f32>();
    let (above, below) = undecided.split_at(undecided.partition_point(|entry| entry.fit >= fit));
    let (above, below) = (expected(above), expected(below));
    let estimated_recall = if below > 0.0 { above / (above + below) } else { 1.0 };
    Cutoff { fit, estimated_recall, likely_good_below: below, can_stop: false }
}
