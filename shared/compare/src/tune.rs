//! A search over a learner's settings, by tree-structured Parzen estimators (Bergstra et al. 2011).

use std::num::NonZeroUsize;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use shortlist_rank::metrics::ndcg;
use tpe::TpeOptimizer;

use crate::{Learner, NetworkSettings, Quality, Settings, Splits, Table, Trained, TreeSettings, Unteachable};

/// So many trials are drawn at random, before there is enough to estimate from.
const RANDOM_TRIALS: usize = 8;
/// The most settings that a learner has.
const DIMENSIONS: usize = 7;

/// One set of settings, trained on the training split.
#[derive(Clone, Debug)]
pub struct Trial {
    /// The settings.
    pub settings: Settings,
    /// What was learned.
    pub trained: Trained,
    /// What the search makes as great as it can: the mean of NDCG@5 and of NDCG over the whole validation split.
    /// NDCG@5 alone would tie for most settings on a few dozen headlines.
    pub merit: f64,
}

impl Trial {
    /// Trains with `settings`, and measures on `validation`.
    pub fn run(settings: Settings, training: &Table, validation: &Table) -> Result<Self, Unteachable> {
        let trained = settings.train(training)?;
        let scores = trained.scores(validation.features.view());
        let merits: Vec<f64> = validation
            .ordered(&scores)
            .map(|order| ndcg(&order, 5).midpoint(ndcg(&order, order.len())))
            .collect();
        Ok(Self { settings, trained, merit: merits.iter().sum::<f64>() / merits.len().max(1) as f64 })
    }

    /// Its quality on each role of `table` that has an order to find.
    pub fn quality(&self, table: &Table) -> Vec<Quality> {
        table.quality(&self.trained.scores(table.features.view()))
    }
}

impl Splits {
    /// The best of `defaults` and so many other trials, by the validation split. `tried` is told of each.
    pub fn tune(
        &self,
        learner: Learner,
        defaults: Trial,
        trials: usize,
        tried: &dyn Fn(),
    ) -> Result<Trial, Unteachable> {
        let Self { training, validation, test } = self;
        if validation.quality_by_chance().is_empty() || test.quality_by_chance().is_empty() {
            return Err(Unteachable::TooFewToTune);
        }
        let mut best = defaults;
        search(trials, |point| {
            let trial =
                Trial::run(settings_at(learner, point, training.examples.len()), training, validation);
            tried();
            // Settings with which training diverges are only bad settings.
            let Ok(trial) = trial else { return 0.0 };
            let merit = trial.merit;
            if merit > best.merit {
                best = trial;
            }
            merit
        });
        Ok(best)
    }
}

/// Asks `merit` about so many points of the unit cube, more and more of them near the best.
fn search(trials: usize, mut merit: impl FnMut([f64; DIMENSIONS]) -> f64) {
    let mut random = ChaCha8Rng::seed_from_u64(0);
    let unit = tpe::range(0.0, 1.0).expect("0 is below 1");
    let mut axes = [(); DIMENSIONS].map(|()| TpeOptimizer::new(tpe::parzen_estimator(), unit));
    for trial in 0..trials {
        let point = axes.each_mut().map(|axis| match axis.ask(&mut random) {
            Ok(asked) if trial >= RANDOM_TRIALS => asked,
            _ => random.random(),
        });
        let loss = -merit(point);
        for (axis, coordinate) in axes.iter_mut().zip(point) {
            axis.tell(coordinate, loss).expect("the point is in range, and a merit is a number");
        }
    }
}

/// Each setting runs through its range on a logarithmic scale.
fn settings_at(learner: Learner, point: [f64; DIMENSIONS], rows: usize) -> Settings {
    let real = |axis: usize, least: f64, most: f64| (least * (most / least).powf(point[axis])) as f32;
    let whole = |axis, least, most| real(axis, least, most).round() as usize;
    match learner {
        Learner::DeepRankNet => Settings::Network(NetworkSettings {
            rate: real(0, 1e-4, 0.03),
            batch: NonZeroUsize::new(whole(1, 32.0, 256.0)).unwrap_or(NonZeroUsize::MIN),
            epochs: whole(2, 3.0, 40.0),
            held_out: 0.0,
        }),
        Learner::LambdaMart => Settings::Trees(TreeSettings {
            rate: real(0, 0.01, 0.3),
            trees: whole(1, 20.0, 300.0),
            leaves: whole(2, 2.0, 63.0),
            leaf_rows: whole(3, 1.0, (rows as f64 / 4.0).clamp(1.0, 200.0)),
            feature_share: real(4, 0.25, 1.0),
            penalty: real(5, 0.01, 100.0),
            start: real(6, 0.01, 2.0),
        }),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_search_closes_in_on_the_best() {
        let mut misses = Vec::new();
        search(60, |point| {
            misses.push((point[0] - 0.8).abs() + (point[1] - 0.1).abs());
            -misses[misses.len() - 1]
        });
        // A random point misses by 0.75 on average.
        assert!(misses[40..].iter().sum::<f64>() / 20.0 < 0.35, "{misses:?}");
    }
}
