//! The shared RankNet on burn, for any backend.

use burn::{
    module::{Module, Param},
    optim::{AdamConfig, GradientsParams, Optimizer, decay::WeightDecayConfig},
    tensor::{
        Tensor, TensorData,
        activation::{log_sigmoid, softsign},
        backend::{AutodiffBackend, Backend},
    },
};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::Lessons;
use crate::{
    Evidence,
    network::{HIDDEN, Network},
};

const FEATURES: usize = Evidence::FEATURES;
/// The weight of the pairwise loss, beside the pointwise one. It is what orders the far end of the list.
const PAIRWISE: f32 = 3.0;

/// How long and how hard to train.
#[derive(Clone, Debug, PartialEq)]
pub struct Schedule {
    /// Steps of Adam.
    pub steps: usize,
    /// Its rate at the first step. It falls evenly to 0.
    pub rate: f64,
    /// Pairs in each step, and twice as many single candidates.
    pub batch: usize,
    /// The pull of each weight towards zero.
    pub decay: f32,
    /// For drawing the batches. burn's own generator is global, and is not used.
    pub seed: u64,
}

impl Default for Schedule {
    fn default() -> Self {
        Self { steps: 2000, rate: 0.08, batch: 512, decay: 2e-5, seed: 0 }
    }
}

/// A network that gives the prior, and as good as nothing else.
pub(super) fn untaught() -> Network {
    let mut random = ChaCha8Rng::seed_from_u64(0);
    let mut row = || std::array::from_fn(|_| random.random_range(-1.0..1.0));
    Network {
        straight: std::array::from_fn(|at| if at == Evidence::PRIOR { Evidence::PRIOR_UNIT } else { 0.01 }),
        hidden: std::array::from_fn(|_| row()),
        hidden_bias: row(),
        output: [0.01; HIDDEN],
        bias: 0.0,
    }
}

/// Trains on RankNet's pairwise loss, beside a pointwise one that keeps the output a probability.
pub(super) fn descend<B: AutodiffBackend>(
    start: &Network,
    lessons: &Lessons,
    schedule: &Schedule,
    device: &B::Device,
) -> Network {
    let mut net = Net::<B>::new(start, device);
    let mut adam = AdamConfig::new().with_weight_decay(Some(WeightDecayConfig::new(schedule.decay))).init();
    let mut random = ChaCha8Rng::seed_from_u64(schedule.seed);
    for step in 0..schedule.steps {
        let (above, below): (Vec<_>, Vec<_>) =
            (0..schedule.batch).map(|_| lessons.pairs[random.random_range(..lessons.pairs.len())]).unzip();
        let singles: Vec<_> =
            (0..2 * schedule.batch).map(|_| random.random_range(..lessons.wanted.len())).collect();
        let score = |rows: &[usize]| net.log_odds(rows.iter().map(|&at| &lessons.evidence[at]), device);
        let signs = matrix(singles.iter().map(|&at| if lessons.wanted[at] { 1.0 } else { -1.0 }), 1, device);
        let weights = matrix(singles.iter().map(|&at| lessons.weights[at]), 1, device);
        let pairwise = log_sigmoid(score(&above) - score(&below)).mean();
        let pointwise = (log_sigmoid(score(&singles) * signs) * weights).mean();
        let gradients = GradientsParams::from_grads((-pairwise * PAIRWISE - pointwise).backward(), &net);
        net = adam.step(schedule.rate * (1.0 - step as f64 / schedule.steps as f64), net, gradients);
    }
    net.into_network()
}

/// [`Network`] as tensors.
#[derive(Module, Debug)]
struct Net<B: Backend> {
    straight: Param<Tensor<B, 2>>,
    hidden: Param<Tensor<B, 2>>,
    hidden_bias: Param<Tensor<B, 2>>,
    output: Param<Tensor<B, 2>>,
    bias: Param<Tensor<B, 2>>,
}

impl<B: Backend> Net<B> {
    fn new(network: &Network, device: &B::Device) -> Self {
        let param =
            |values: &[f32], columns| Param::from_tensor(matrix(values.iter().copied(), columns, device));
        Self {
            straight: param(&network.straight, 1),
            hidden: param(network.hidden.as_flattened(), HIDDEN),
            hidden_bias: param(&network.hidden_bias, HIDDEN),
            output: param(&network.output, 1),
            bias: param(&[network.bias], 1),
        }
    }

    fn log_odds<'a>(
        &self,
        rows: impl Iterator<Item = &'a Evidence> + Clone,
        device: &B::Device,
    ) -> Tensor<B, 2> {
        let features = matrix(rows.clone().flat_map(|row| row.features), FEATURES, device);
        let units = softsign(features.clone().matmul(signed(&self.hidden)) + self.hidden_bias.val());
        let change =
            features.matmul(signed(&self.straight)) + units.matmul(self.output.val().abs()) + self.bias.val();
        change + matrix(rows.map(Evidence::pull), 1, device)
    }

    fn into_network(self) -> Network {
        let values = |tensor: Tensor<B, 2>| tensor.into_data().iter::<f32>().collect::<Vec<_>>();
        let (straight, hidden) = (values(signed(&self.straight)), values(signed(&self.hidden)));
        let (hidden_bias, output) = (values(self.hidden_bias.val()), values(self.output.val().abs()));
        Network {
            straight: std::array::from_fn(|at| straight[at]),
            hidden: std::array::from_fn(|at| hidden.as_chunks().0[at]),
            hidden_bias: std::array::from_fn(|at| hidden_bias[at]),
            output: std::array::from_fn(|at| output[at]),
            bias: values(self.bias.val())[0],
        }
    }
}

/// Weights with a row for each feature, given the sign that the feature must have.
fn signed<B: Backend>(weights: &Param<Tensor<B, 2>>) -> Tensor<B, 2> {
    let (weights, device) = (weights.val(), weights.val().device());
    let signs = matrix(Evidence::SIGNS, 1, &device);
    let free = matrix(Evidence::SIGNS.map(|sign| 1.0 - sign.abs()), 1, &device);
    weights.clone().abs() * signs + weights * free
}

fn matrix<B: Backend>(
    values: impl IntoIterator<Item = f32>,
    columns: usize,
    device: &B::Device,
) -> Tensor<B, 2> {
    let values: Vec<_> = values.into_iter().collect();
    let shape = [values.len() / columns, columns];
    Tensor::from_data(TensorData::new(values, shape), device)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Model, training::Cpu};

    #[test]
    fn tensors_and_plain_arithmetic_agree() {
        let network = Model::shipped().network;
        let mut random = ChaCha8Rng::seed_from_u64(1);
        let rows: Vec<_> = (0..20)
            .map(|_| Evidence { prior: random.random(), features: std::array::from_fn(|_| random.random()) })
            .collect();
        let net = Net::<Cpu>::new(&network, &Default::default());
        let scores = net.log_odds(rows.iter(), &Default::default()).into_data();
        for (row, score) in rows.iter().zip(scores.iter::<f32>()) {
            assert!((network.log_odds(row) - score).abs() < 1e-4);
        }
        assert_eq!(net.into_network(), network);
    }
}
