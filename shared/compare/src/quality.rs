//! How well scores order labelled rows, and how well chance would.

use serde::Serialize;
use shortlist_rank::metrics::{ndcg, reciprocal_rank};

use crate::{Table, headlines::best_first, table::differ};

const TOP: usize = 5;

/// How good an order is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Quality {
    /// NDCG@5, with the relevance as the gain.
    pub ndcg_at_5: f64,
    /// One over the place of the first headline that has the highest relevance.
    pub mrr: f64,
}

impl Quality {
    /// The quality of these relevances, as they stand.
    fn of(relevances: &[f64]) -> Self {
        Self { ndcg_at_5: ndcg(relevances, TOP), mrr: reciprocal_rank(&are_best(relevances)) }
    }

    /// The mean quality over every order of these relevances.
    pub fn by_chance(relevances: &[f64]) -> Self {
        let count = relevances.len();
        let discounts = || (2..).take(TOP.min(count)).map(|place| f64::from(place).log2().recip());
        let mut sorted = relevances.to_vec();
        sorted.sort_by(|a, b| b.total_cmp(a));
        let ideal: f64 = discounts().zip(sorted).map(|(discount, gain)| discount * gain).sum();
        let expected = discounts().sum::<f64>() * relevances.iter().sum::<f64>() / count as f64;

        let best = are_best(relevances).into_iter().filter(|&is_best| is_best).count();
        let (mut none_yet, mut mrr) = (1.0, 0.0);
        for passed in 0..count {
            let first_here = none_yet * (best as f64 / (count - passed) as f64).min(1.0);
            mrr += first_here / (passed + 1) as f64;
            none_yet -= first_here;
        }
        Self { ndcg_at_5: if ideal > 0.0 { expected / ideal } else { 0.0 }, mrr }
    }

    /// The mean of each figure, if there are any.
    pub fn mean(all: impl IntoIterator<Item = Self>) -> Option<Self> {
        let all: Vec<Self> = all.into_iter().collect();
        let mean = |figure: fn(&Self) -> f64| all.iter().map(figure).sum::<f64>() / all.len() as f64;
        (!all.is_empty()).then(|| Self { ndcg_at_5: mean(|one| one.ndcg_at_5), mrr: mean(|one| one.mrr) })
    }
}

fn are_best(relevances: &[f64]) -> Vec<bool> {
    let best = relevances.iter().copied().fold(0.0, f64::max);
    relevances.iter().map(|&relevance| relevance == best).collect()
}

impl Table {
    /// The relevances of each role that has an order to find, by falling score.
    pub(crate) fn ordered(&self, scores: &[f32]) -> impl Iterator<Item = Vec<f64>> {
        self.roles().filter(|rows| differ(&self.examples[rows.clone()])).map(|rows| {
            let order = best_first(&scores[rows.clone()]).into_iter();
            order.map(|row| self.examples[rows.start + row].relevance.into()).collect()
        })
    }

    /// The quality of `scores`, one for each row, for each role that has an order to find.
    pub fn quality(&self, scores: &[f32]) -> Vec<Quality> {
        self.ordered(scores).map(|relevances| Quality::of(&relevances)).collect()
    }

    /// The same for a random order.
    pub fn quality_by_chance(&self) -> Vec<Quality> {
        self.ordered(&self.relevances()).map(|relevances| Quality::by_chance(&relevances)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn chance_is_the_mean_over_every_order() {
        let relevances = [3.0, 0.0, 1.0, 3.0, 0.0, 2.0];
        let orders = (0..720).map(|mut number| {
            let mut left = relevances.to_vec();
            let next = |choices: usize| {
                let chosen = left.remove(number % choices);
                number /= choices;
                chosen
            };
            Quality::of(&(1..=6).rev().map(next).collect::<Vec<_>>())
        });
        let (mean, chance) = (Quality::mean(orders).unwrap(), Quality::by_chance(&relevances));
        assert!((mean.ndcg_at_5 - chance.ndcg_at_5).abs() < 1e-12 && (mean.mrr - chance.mrr).abs() < 1e-12);
    }
}
