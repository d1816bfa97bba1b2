//! What is learned for one role.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use shortlist_domain::{Decided, Fit, Influence, Reading, Reasons};

use crate::Model;

/// What was learned for one role. It scores and explains a candidate without the pool.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Learner {
    model: Model,
    keywords: Vec<Vec<f32>>,
    examples: Vec<(u32, bool, Vec<f32>)>,
}

fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

impl Learner {
    /// Learns from `decided`, and gives the fit of each of `readings`.
    pub fn learn(
        model: &Model,
        keywords: &[Reading],
        readings: &[&Reading],
        decided: &[Decided],
    ) -> (Self, Vec<Fit>) {
        let example = |decided: &Decided| {
            let vector = readings.get(decided.candidate as usize)?.vector();
            Some((decided.candidate, decided.verdict.wanted?, vector))
        };
        let learner = Self {
            model: model.clone(),
            keywords: keywords.iter().map(Reading::vector).collect(),
            examples: decided.iter().rev().filter_map(example).take(24).collect(),
        };
        let fits = readings.par_iter().map(|reading| learner.fit(&reading.vector(), |_| true)).collect();
        (learner, fits)
    }

    /// What went into the fit of `reading`.
    pub fn explain(&self, reading: &Reading) -> Reasons {
        let vector = reading.vector();
        let fit = self.fit(&vector, |_| true).get();
        let influence = |&(candidate, wanted, _): &(u32, bool, _)| {
            let shift = fit - self.fit(&vector, |other| other != candidate).get();
            Influence { candidate, wanted, shift }
        };
        let mut influences: Vec<_> = self.examples.iter().map(influence).collect();
        influences.sort_by(|a, b| b.shift.abs().total_cmp(&a.shift.abs()));
        influences.truncate(5);
        let (keyword, prior) = (self.keyword(&vector).0, self.fit(&vector, |_| false));
        Reasons { part: None, occupation: None, keyword, prior, influences }
    }

    fn keyword(&self, vector: &[f32]) -> (usize, f32) {
        let cosines = self.keywords.iter().map(|keyword| dot(keyword, vector)).enumerate();
        cosines.max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default()
    }

    fn fit(&self, vector: &[f32], counts: impl Fn(u32) -> bool) -> Fit {
        let pull = |(_, wanted, example): &(u32, bool, Vec<f32>)| {
            dot(example, vector).max(0.0).powi(3) * if *wanted { 3.0 } else { -2.0 }
        };
        let learned: f32 = self.examples.iter().filter(|example| counts(example.0)).map(pull).sum();
        let score = self.model.slope * (self.keyword(vector).1 - self.model.middle) + learned;
        Fit::from(1.0 / (1.0 + (-score).exp()))
    }
}
