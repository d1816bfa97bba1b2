//! Keeping fits true through a long review.
//!
//! The shared weights have seen reviews of 100 reads, by which time a usual role has few good candidates left. A role
//! that goes on has decisions enough to say for itself what a score is worth.

use serde::{Deserialize, Serialize};

/// How many of the latest decisions it is fitted to. They were made on the people most like those still to come.
pub(crate) const LATEST: usize = 400;
/// The pull towards changing nothing.
const DECAY: f32 = 2.0;
/// The slope stays positive, so the order never changes.
const LEAST_SLOPE: f32 = 0.25;

/// A straight line from log-odds to log-odds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Rescale {
    slope: f32,
    shift: f32,
}

impl Rescale {
    /// Changes nothing.
    pub const NONE: Self = Self { slope: 1.0, shift: 0.0 };

    /// It only ever raises. A log that lists its rejections last looks like a role that has run dry, and must not empty
    /// the shortlist.
    #[inline(always)]
    pub fn apply(self, log_odds: f32) -> f32 {
        self.at(log_odds).max(log_odds)
    }

    #[inline(always)]
    fn at(self, log_odds: f32) -> f32 {
        self.slope * log_odds + self.shift
    }

    /// Logistic regression of `outcomes` on their log-odds, applied by the share `trust`.
    ///
    /// It shrinks towards [`Self::NONE`], which smartcore's cannot. Each step minimises a bound on the loss, so none
    /// overshoots.
    pub fn fit(outcomes: &[(f32, bool)], trust: f32) -> Self {
        let moment = |power| outcomes.iter().map(|(x, _)| x.powi(power)).sum::<f32>() / 4.0;
        let (of_shift, of_both, of_slope) = (moment(0) + DECAY, moment(1), moment(2) + DECAY);
        let determinant = of_shift * of_slope - of_both * of_both;
        let mut line = Self::NONE;
        for _ in 0..50 {
            let (mut slope, mut shift) = (DECAY * (1.0 - line.slope), -DECAY * line.shift);
            for &(x, wanted) in outcomes {
                let error = f32::from(wanted) - 1.0 / (1.0 + (-line.at(x)).exp());
                (slope, shift) = (slope + error * x, shift + error);
            }
            let step = ((of_shift * slope - of_both * shift) / determinant).max(LEAST_SLOPE - line.slope);
            line = Self { slope: line.slope + step, shift: line.shift + (shift - of_both * step) / of_shift };
        }
        Self { slope: 1.0 + trust * (line.slope - 1.0), shift: trust * line.shift }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scores_come_to_mean_what_was_decided() {
        // Log-odds of -6 turned out right one time in five, and of -2 one time in two.
        let outcomes: Vec<_> =
            (0..200).flat_map(|turn| [(-6.0, turn % 5 == 0), (-2.0, turn % 2 == 0)]).collect();
        let line = Rescale::fit(&outcomes, 1.0);
        assert!((line.apply(-6.0) - 0.25_f32.ln()).abs() < 0.1 && line.apply(-2.0).abs() < 0.1, "{line:?}");
        assert_eq!(Rescale::fit(&outcomes, 0.0), Rescale::NONE);
    }

    #[test]
    fn contrary_decisions_never_reverse_the_order() {
        let line = Rescale::fit(&[(-3.0, true), (3.0, false)].repeat(100), 1.0);
        assert!(line.apply(-1.0) > line.apply(-2.0));
    }

    #[test]
    fn rejections_alone_lower_nothing() {
        assert_eq!(Rescale::fit(&[(-2.0, false); 200], 1.0).apply(-2.0), -2.0);
    }
}
