//! The fit before any decision.

use serde::{Deserialize, Serialize};
use smartcore::{
    linalg::basic::{arrays::Array, matrix::DenseMatrix},
    linear::logistic_regression::{LogisticRegression, LogisticRegressionParameters},
};

use crate::TrainingError;

/// The likenesses at which the curve from likeness to log-odds bends.
const BENDS: [f32; 2] = [0.4, 0.85];
/// Pools whose clear matches number between these shares of their misses are taken as usual.
const USUAL: (f32, f32) = (0.0008, 0.017);

/// Where clear matches outnumber middling ones by more than this, loose matches are taken to thin out as fast again.
const TAPER: f64 = 1.8;
/// The richness up to which it raises the odds faster, to make up for the usual pools, whose odds it leaves alone.
const CATCHING_UP: f32 = 0.7;
/// How many inputs the regression has.
const INPUTS: usize = 5;

/// How many good candidates a pool seems to hold, against a usual one. In log-odds; at most one is above 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Richness {
    pub rich: f32,
    pub poor: f32,
}

impl Richness {
    /// Estimated from each candidate's likeness to the role.
    ///
    /// A rich pool has both clear and middling matches. Clear ones alone say nothing for the weak ones, and middling
    /// ones alone are people from a neighbouring field.
    pub fn of(likenesses: &[f32]) -> Self {
        let ramp =
            |likeness: f32, from: f32, to: f32| f64::from(((likeness - from) / (to - from)).clamp(0.0, 1.0));
        let (mut clear, mut middling, mut misses) = (0.0, 0.0, 0.0);
        for &likeness in likenesses {
            let (near, nearer) = (ramp(likeness, 0.25, 0.45), ramp(likeness, 0.6, 0.85));
            (clear, middling, misses) = (clear + nearer, middling + near - nearer, misses + 1.0 - near);
        }
        // The added counts keep a small pool near to usual.
        let tapered = TAPER * (middling + 1.0).powi(2) / clear.max(1.0);
        let least = (clear.min(middling + 1.0).min(tapered) / (misses + 2.0)) as f32;
        let most = ((clear + 1.0) / (misses + 1.0)) as f32;
        Self { rich: (least / USUAL.1).clamp(1.0, 100.0).ln(), poor: (USUAL.0 / most).max(1.0).ln() }
    }
}

/// A logistic regression from a candidate's likeness to the role, and the pool's richness, to the odds of being
/// wanted. It rises with the likeness, so the pool never changes who comes first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Prior {
    intercept: f32,
    weights: [f32; INPUTS],
}

impl Prior {
    #[inline]
    pub fn log_odds(&self, likeness: f32, pool: Richness) -> f32 {
        let learned: f32 =
            inputs(likeness, pool).iter().zip(self.weights).map(|(x, weight)| x * weight).sum();
        // Rarity lowers the odds of a loose match. An exact one is as good in any pool.
        self.intercept + learned - pool.poor * (1.0 - likeness).clamp(0.0, 1.0)
    }

    /// Fitted to pools, each as every candidate's likeness and whether they are good.
    pub fn fit(pools: &[(Vec<f32>, &[bool])]) -> Result<Self, TrainingError> {
        let (mut rows, mut labels) = (Vec::new(), Vec::new());
        for (likenesses, good) in pools {
            let pool = Richness::of(likenesses);
            rows.extend(likenesses.iter().flat_map(|&likeness| inputs(likeness, pool)).map(f64::from));
            labels.extend(good.iter().map(|&good| u8::from(good)));
        }
        let settings = LogisticRegressionParameters::default().with_alpha(0.05);
        let fitted = DenseMatrix::new(labels.len(), INPUTS, rows, false)
            .and_then(|rows| LogisticRegression::fit(&rows, &labels, settings))
            .map_err(|_| TrainingError::OneKind)?;
        let weights: [f32; INPUTS] = std::array::from_fn(|at| *fitted.coefficients().get((0, at)) as f32);
        if weights[..3].iter().any(|&slope| slope <= 0.0 || slope.is_nan()) {
            return Err(TrainingError::Unrelated);
        }
        Ok(Self { intercept: *fitted.intercept().get((0, 0)) as f32, weights })
    }
}

#[inline]
fn inputs(likeness: f32, pool: Richness) -> [f32; INPUTS] {
    let [low, high] = BENDS;
    [
        likeness.min(low),
        likeness.clamp(low, high) - low,
        likeness.max(high) - high,
        pool.rich,
        pool.rich.min(CATCHING_UP),
    ]
}
