//! Calibration: logistic regression of unseen decisions on a fit's log-odds and a deep score.

use shortlist_domain::Fit;
use shortlist_rank::deep::{Blend, log_odds};

/// However good the network is, the learner keeps this weight, so that a later star still moves the list.
const LEAST_OF_FIT: f64 = 0.5;
/// The pull towards leaving the fit as it is, worth about one decision.
const PULL: f64 = 1.0;
const ROUNDS: usize = 200;

/// An unseen decision, with what the learner and the network made of it.
#[derive(Clone, Copy)]
pub(crate) struct Point {
    pub fit: Fit,
    pub score: f32,
    pub wanted: bool,
}

pub(crate) fn fit(points: &[Point]) -> Blend {
    let scores = points.iter().map(|point| point.score);
    let (least, most) = (scores.clone().fold(f32::MAX, f32::min), scores.fold(f32::MIN, f32::max));
    // The network's own scale is arbitrary, and the pull must not depend on it.
    let (middle, spread) = (f64::from(least + most) / 2.0, f64::from(most - least).max(1e-6) / 4.0);
    let inputs = |point: &Point| [log_odds(point.fit), (f64::from(point.score) - middle) / spread, 1.0];
    let rows: Vec<_> = points.iter().map(|point| (inputs(point), f64::from(point.wanted))).collect();

    // Newton's method on one weight at a time, which keeps each within its bound.
    let (start, bounds) = ([1.0, 0.0, 0.0], [LEAST_OF_FIT, 0.0, f64::MIN]);
    let mut weights = start;
    for at in (0..3).cycle().take(3 * ROUNDS) {
        let (mut slope, mut curve) = (PULL * (weights[at] - start[at]), PULL);
        for (inputs, wanted) in &rows {
            let sum: f64 = inputs.iter().zip(weights).map(|(input, weight)| input * weight).sum();
            let fit = 1.0 / (1.0 + (-sum).exp());
            slope += (fit - wanted) * inputs[at];
            curve += fit * (1.0 - fit) * inputs[at] * inputs[at];
        }
        weights[at] = (weights[at] - (slope / curve).clamp(-0.25, 0.25)).max(bounds[at]);
    }
    let [of_fit, of_score, offset] =
        [weights[0], weights[1] / spread, weights[2] - weights[1] * middle / spread];
    Blend { of_fit: of_fit as f32, of_score: of_score as f32, offset: offset as f32, scores: (least, most) }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;

    fn refitted(of_fit: f32, of_score: f32, offset: f32) -> Blend {
        let (truth, mut random) =
            (Blend { of_fit, of_score, offset, scores: (10.0, 50.0) }, ChaCha8Rng::seed_from_u64(0));
        let point = |_| {
            let (fit, score) = (random.random_range(0.02..0.98).into(), random.random_range(10.0..50.0));
            Point { fit, score, wanted: random.random::<f32>() < truth.apply(fit, score).get() }
        };
        fit(&(0..5000).map(point).collect::<Vec<_>>())
    }

    #[test]
    fn it_finds_the_weights_that_made_the_decisions() {
        let found = refitted(0.8, 0.1, -4.0);
        let misses =
            [found.of_fit / 0.8, found.of_score / 0.1, found.offset / -4.0].map(|it| (it - 1.0).abs());
        assert!(misses.iter().all(|&miss| miss < 0.1), "{found:?}");
    }

    #[test]
    fn the_learner_keeps_its_say_and_the_network_is_never_turned_round() {
        assert_eq!(refitted(0.0, 0.1, -3.0).of_fit, 0.5);
        assert_eq!(refitted(1.0, -0.1, 3.0).of_score, 0.0);
    }
}
