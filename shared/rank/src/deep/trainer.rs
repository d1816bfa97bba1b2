//! The network on a device, and one step of training.

use burn::tensor::{Int, Tensor, TensorData, activation::sigmoid, backend::Backend};
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use super::{
    Network, Settings,
    adam::{Learned, Stride},
    layer::{Gradients, Layer, numbers},
    pairs::Pair,
};

const DROPOUT: f32 = 0.5;
/// How many dropout masks each layer has to draw from.
const MASKS: usize = 1024;

/// The vectors and a stock of dropout masks stay on the device, so a step is sent nothing but indices. That also
/// gives every device the same masks.
pub(super) struct Trainer<B: Backend> {
    vectors: Tensor<B, 2>,
    masks: [Tensor<B, 2>; 2],
    pub hidden: [Layer<B>; 2],
    /// One row. It has no bias, which would cancel in every pair.
    pub output: Learned<B>,
    rate: f32,
    steps: i32,
}

/// The rows of one step: the better of each pair, then the worse. They go through batch norm together, since
/// normalising each side alone would erase the difference between the two.
pub(super) struct Batch {
    pub vectors: Vec<u32>,
    pub masks: [Vec<u32>; 2],
}

impl<B: Backend> Trainer<B> {
    pub fn new(
        vectors: Tensor<B, 2>,
        masks: [Tensor<B, 2>; 2],
        [first, second, output]: [Tensor<B, 2>; 3],
        rate: f32,
    ) -> Self {
        let (hidden, output) = ([first, second].map(Layer::new), Learned::new(output));
        Self { vectors, masks, hidden, output, rate, steps: 0 }
    }

    /// With weights drawn as PyTorch draws them.
    pub fn random(vectors: &[&[f32]], settings: &Settings, random: &mut ChaCha8Rng) -> Self {
        let (width, [first, second]) = (vectors[0].len(), settings.hidden);
        let masks = settings.hidden.map(|width| {
            let factor = |_| f32::from(random.random::<f32>() >= DROPOUT) / (1.0 - DROPOUT);
            matrix((0..MASKS * width).map(factor).collect(), width)
        });
        let weights = [(width, first), (first, second), (second, 1)].map(|(inputs, outputs)| {
            let bound = (inputs as f32).sqrt().recip();
            let values = (0..inputs * outputs).map(|_| random.random_range(-bound..bound)).collect();
            matrix(values, if outputs == 1 { inputs } else { outputs })
        });
        Self::new(matrix(vectors.concat(), width), masks, weights, settings.rate)
    }

    pub fn draw(&self, pairs: &[Pair], random: &mut ChaCha8Rng) -> Batch {
        let better = pairs.iter().map(|pair| pair.better);
        let vectors: Vec<_> = better.chain(pairs.iter().map(|pair| pair.worse)).collect();
        let masks = self.masks.each_ref().map(|stock| {
            let stock = stock.dims()[0] as u32;
            vectors.iter().map(|_| random.random_range(0..stock)).collect()
        });
        Batch { vectors, masks }
    }

    /// The gradients of the batch's mean loss, by the hidden layers and by the output.
    pub fn gradients(&mut self, batch: &Batch) -> ([Gradients<B>; 2], Tensor<B, 2>) {
        let [first, second] = &mut self.hidden;
        let input = rows(&self.vectors, &batch.vectors);
        let (middle, first_trace) = first.forward(input, rows(&self.masks[0], &batch.masks[0]));
        let (last, second_trace) = second.forward(middle, rows(&self.masks[1], &batch.masks[1]));
        let scores = last.clone().matmul(self.output.value.clone().transpose());

        // The loss of a pair is ln(1 + exp(worse - better)).
        let pairs = batch.vectors.len() / 2;
        let (better, worse) = (scores.clone().narrow(0, 0, pairs), scores.narrow(0, pairs, pairs));
        let by_worse = sigmoid(worse - better) / pairs as f32;
        let by_score = Tensor::cat(vec![-by_worse.clone(), by_worse], 0);

        let by_output = by_score.clone().transpose().matmul(last);
        let (by_second, by_mapped) =
            second.backward(second_trace, by_score.matmul(self.output.value.clone()));
        let by_middle = by_mapped.matmul(second.weights.value.clone().transpose());
        ([first.backward(first_trace, by_middle).0, by_second], by_output)
    }

    pub fn step(mut self, batch: &Batch) -> Self {
        let ([by_first, by_second], by_output) = self.gradients(batch);
        let steps = self.steps.saturating_add(1);
        let stride = Stride::new(self.rate, steps);
        let [first, second] = self.hidden;
        let hidden = [first.descend(by_first, stride), second.descend(by_second, stride)];
        Self { hidden, output: self.output.descend(by_output, stride), steps, ..self }
    }

    pub fn network(&self) -> Network {
        Network {
            hidden: self.hidden.each_ref().map(Layer::folded),
            output: numbers(self.output.value.clone()),
        }
    }
}

/// Puts `values` on the device, in rows of `width`.
pub(super) fn matrix<B: Backend>(values: Vec<f32>, width: usize) -> Tensor<B, 2> {
    let shape = [values.len() / width, width];
    Tensor::from_data(TensorData::new(values, shape), &B::Device::default())
}

fn rows<B: Backend>(matrix: &Tensor<B, 2>, indices: &[u32]) -> Tensor<B, 2> {
    matrix.clone().select(0, Tensor::<B, 1, Int>::from_data(indices, &matrix.device()))
}
