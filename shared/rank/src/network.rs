//! The RankNet that all roles share: from evidence to the log-odds of being wanted.

use serde::{Deserialize, Serialize};

use crate::Evidence;

pub(crate) const HIDDEN: usize = 16;

/// One hidden layer, beside a straight path. Training keeps its weights to [`Evidence::SIGNS`], so that likeness to the
/// keywords or a star never lowers a fit, and likeness to a rejection never raises one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Network {
    pub straight: [f32; Evidence::FEATURES],
    pub hidden: [[f32; HIDDEN]; Evidence::FEATURES],
    pub hidden_bias: [f32; HIDDEN],
    pub output: [f32; HIDDEN],
    pub bias: f32,
}

impl Network {
    /// The log-odds that a candidate is wanted. It is plain arithmetic, so that scoring needs no tensor library.
    #[inline(always)]
    pub fn log_odds(&self, evidence: &Evidence) -> f32 {
        let (mut units, mut sum) = (self.hidden_bias, evidence.pull() + self.bias);
        for ((x, row), straight) in evidence.features.iter().zip(&self.hidden).zip(&self.straight) {
            units.iter_mut().zip(row).for_each(|(unit, weight)| *unit += x * weight);
            sum += x * straight;
        }
        units
            .iter_mut()
            .zip(&self.output)
            .for_each(|(unit, weight)| *unit = weight * *unit / (1.0 + unit.abs()));
        sum + units.iter().sum::<f32>()
    }
}
