//! One hidden layer in training: a linear map, batch norm, dropout and LeakyReLU.
//!
//! The backward pass is written out. It takes a few operations where automatic differentiation records dozens,
//! and at batches of 64 it is their number that costs.

use burn::tensor::{Tensor, backend::Backend};

use super::{
    adam::{Learned, Stride},
    network::{Dense, LEAK},
};

const NORM_EPSILON: f32 = 1e-5;
const NORM_MOMENTUM: f32 = 0.1;

/// The linear map has no bias, since batch norm would take it away again.
pub(super) struct Layer<B: Backend> {
    pub weights: Learned<B>,
    pub scale: Learned<B>,
    pub shift: Learned<B>,
    /// Running averages over the batches, which stand in for a batch's own once training is over.
    mean: Tensor<B, 2>,
    variance: Tensor<B, 2>,
}

/// What a forward pass leaves for the backward one.
pub(super) struct Trace<B: Backend> {
    input: Tensor<B, 2>,
    normalised: Tensor<B, 2>,
    inverse_spread: Tensor<B, 2>,
    /// What dropout and LeakyReLU together multiplied each value by.
    gate: Tensor<B, 2>,
}

/// The loss's gradient by each part of a layer.
pub(super) struct Gradients<B: Backend> {
    pub weights: Tensor<B, 2>,
    pub scale: Tensor<B, 2>,
    pub shift: Tensor<B, 2>,
}

impl<B: Backend> Layer<B> {
    pub fn new(weights: Tensor<B, 2>) -> Self {
        let (row, device) = ([1, weights.dims()[1]], weights.device());
        Self {
            weights: Learned::new(weights),
            scale: Learned::new(Tensor::ones(row, &device)),
            shift: Learned::new(Tensor::zeros(row, &device)),
            mean: Tensor::zeros(row, &device),
            variance: Tensor::ones(row, &device),
        }
    }

    /// `dropout` holds the factor for each output.
    pub fn forward(&mut self, input: Tensor<B, 2>, dropout: Tensor<B, 2>) -> (Tensor<B, 2>, Trace<B>) {
        let rows = input.dims()[0] as f32;
        let mapped = input.clone().matmul(self.weights.value.clone());
        let mean = mapped.clone().sum_dim(0) / rows;
        let centred = mapped - mean.clone();
        let squares = (centred.clone() * centred.clone()).sum_dim(0);
        let inverse_spread = (squares.clone() / rows + NORM_EPSILON).sqrt().recip();
        self.mean = self.mean.clone() * (1.0 - NORM_MOMENTUM) + mean * NORM_MOMENTUM;
        self.variance =
            self.variance.clone() * (1.0 - NORM_MOMENTUM) + squares * (NORM_MOMENTUM / (rows - 1.0));

        let normalised = centred * inverse_spread.clone();
        let output = normalised.clone() * self.scale.value.clone() + self.shift.value.clone();
        let slope = output.clone().sign() * ((1.0 - LEAK) / 2.0) + (1.0 + LEAK) / 2.0;
        let gate = slope * dropout;
        (output * gate.clone(), Trace { input, normalised, inverse_spread, gate })
    }

    /// From the gradient by the layer's output: those by its parts, and that by the linear map's output.
    pub fn backward(&self, trace: Trace<B>, by_output: Tensor<B, 2>) -> (Gradients<B>, Tensor<B, 2>) {
        let rows = trace.input.dims()[0] as f32;
        let by_norm = by_output * trace.gate;
        let shift = by_norm.clone().sum_dim(0);
        let scale = (by_norm.clone() * trace.normalised.clone()).sum_dim(0);
        let by_mapped = (by_norm - shift.clone() / rows - trace.normalised * (scale.clone() / rows))
            * (trace.inverse_spread * self.scale.value.clone());
        let weights = trace.input.transpose().matmul(by_mapped.clone());
        (Gradients { weights, scale, shift }, by_mapped)
    }

    pub fn descend(self, gradients: Gradients<B>, stride: Stride) -> Self {
        Self {
            weights: self.weights.descend(gradients.weights, stride),
            scale: self.scale.descend(gradients.scale, stride),
            shift: self.shift.descend(gradients.shift, stride),
            ..self
        }
    }

    /// The linear map with batch norm folded in.
    pub fn folded(&self) -> Dense {
        let factor = self.scale.value.clone() / (self.variance.clone() + NORM_EPSILON).sqrt();
        let bias = self.shift.value.clone() - self.mean.clone() * factor.clone();
        Dense { weights: numbers(self.weights.value.clone() * factor), bias: numbers(bias) }
    }
}

/// Fetches a matrix from the device, row by row.
pub(super) fn numbers<B: Backend>(matrix: Tensor<B, 2>) -> Vec<f32> {
    matrix.into_data().convert::<f32>().into_vec().expect("it was just converted")
}
