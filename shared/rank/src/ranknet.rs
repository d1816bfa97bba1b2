//! The RankNet that is retrained on a role's own decisions.
//!
//! It has one weight for each example of the log, adds to what the shared weights say, and starts at zero. So its
//! capacity grows with the evidence, and with none it changes nothing.

use burn::{
    backend::{Autodiff, Flex},
    tensor::{Tensor, TensorData, activation::log_sigmoid},
};

use crate::summary::EXAMPLES;

type Cpu = Autodiff<Flex>;

const STEPS: usize = 10;
const MOMENTUM: f32 = 0.5;
/// The pull of each weight towards zero, against a loss that counts each decision once.
const DECAY: f32 = 1.0;
/// What an undecided candidate counts for, beside a rejected one. Most are not wanted, but some are.
pub(crate) const UNDECIDED: f32 = 0.05;

/// A candidate to learn from.
pub(crate) struct Row {
    /// What the shared weights say of them, without their own decision.
    pub log_odds: f32,
    /// Their [`closeness`] to each example.
    pub inputs: [f32; EXAMPLES],
    /// How many decisions they stand for.
    pub weight: f32,
}

/// Only an example that is very like a candidate speaks for them here; the shared weights see to the rest.
#[inline(always)]
pub(crate) fn closeness(likeness: f32) -> f32 {
    likeness.powi(4)
}

/// The weights, one for each of `count` examples, that put the `wanted` above the `unwanted` by pairwise logistic loss.
///
/// Pairs say nothing of the level of the scores. With `anchored`, a pointwise loss keeps them probabilities.
pub(crate) fn train(count: usize, wanted: &[Row], unwanted: &[Row], anchored: bool) -> Vec<f32> {
    if wanted.is_empty() || unwanted.is_empty() {
        return vec![0.0; count];
    }
    let (good, bad) = (Side::new(wanted, count), Side::new(unwanted, count));
    let pairs = good.weights.clone() * bad.weights.clone().transpose() / good.total.max(bad.total);
    // A bound on the loss's curvature, so that the steps are safe for any log.
    let rate = 1.0 / (DECAY + 0.5 * (stiffness(wanted) + stiffness(unwanted)));
    let mut weights = Tensor::<Flex, 2>::zeros([count, 1], &Default::default());
    let mut velocity = weights.clone();
    for _ in 0..STEPS {
        let tracked = Tensor::<Cpu, 2>::from_inner(weights.clone()).require_grad();
        let (above, below) = (good.scores(&tracked), bad.scores(&tracked));
        let mut likelihood = (log_sigmoid(above.clone() - below.clone().transpose()) * pairs.clone()).sum();
        if anchored {
            likelihood = likelihood + (log_sigmoid(above) * good.weights.clone()).sum();
            likelihood = likelihood + (log_sigmoid(-below) * bad.weights.clone()).sum();
        }
        let uphill = tracked.grad(&likelihood.backward()).expect("the loss depends on the weights");
        velocity = velocity * MOMENTUM + (uphill - weights.clone() * DECAY) * rate;
        weights = weights + velocity.clone();
    }
    weights.into_data().iter::<f32>().collect()
}

/// The greatest sum of a row of the inputs' weighted Gram matrix, which bounds its eigenvalues.
fn stiffness(rows: &[Row]) -> f32 {
    let mut sums = [0.0; EXAMPLES];
    for row in rows {
        let total = row.weight * row.inputs.iter().sum::<f32>();
        sums.iter_mut().zip(row.inputs).for_each(|(sum, x)| *sum += x * total);
    }
    sums.into_iter().fold(0.0, f32::max)
}

/// One side of the pairs, as tensors.
struct Side {
    log_odds: Tensor<Cpu, 2>,
    inputs: Tensor<Cpu, 2>,
    weights: Tensor<Cpu, 2>,
    total: f32,
}

impl Side {
    fn new(rows: &[Row], count: usize) -> Self {
        let tensor = |values: Vec<f32>, columns: usize| {
            Tensor::from_data(TensorData::new(values, [rows.len(), columns]), &Default::default())
        };
        Self {
            log_odds: tensor(rows.iter().map(|row| row.log_odds).collect(), 1),
            inputs: tensor(rows.iter().flat_map(|row| &row.inputs[..count]).copied().collect(), count),
            weights: tensor(rows.iter().map(|row| row.weight).collect(), 1),
            total: rows.iter().map(|row| row.weight).sum(),
        }
    }

    fn scores(&self, weights: &Tensor<Cpu, 2>) -> Tensor<Cpu, 2> {
        self.inputs.clone().matmul(weights.clone()) + self.log_odds.clone()
    }
}
