//! Adam, with PyTorch's constants.

use burn::tensor::{Tensor, backend::Backend};

const MEAN_DECAY: f32 = 0.9;
const SQUARE_DECAY: f32 = 0.999;
const EPSILON: f32 = 1e-8;

/// A matrix that is learned, with the decaying sums of its gradients and of their squares.
///
/// Adam's averages are these sums times a constant. Leaving the constants to [`Stride`] saves a third of the
/// passes over the weights.
pub(super) struct Learned<B: Backend> {
    pub value: Tensor<B, 2>,
    sum: Tensor<B, 2>,
    squares: Tensor<B, 2>,
}

/// The rate and epsilon of one step, as they apply to sums.
#[derive(Clone, Copy)]
pub(super) struct Stride {
    rate: f32,
    epsilon: f32,
}

impl Stride {
    /// For the `step`th step, from 1.
    pub fn new(rate: f32, step: i32) -> Self {
        let to_average = |decay: f32| (1.0 - decay) / (1.0 - decay.powi(step));
        let root = to_average(SQUARE_DECAY).sqrt();
        Self { rate: rate * to_average(MEAN_DECAY) / root, epsilon: EPSILON / root }
    }
}

impl<B: Backend> Learned<B> {
    pub fn new(value: Tensor<B, 2>) -> Self {
        Self { sum: value.zeros_like(), squares: value.zeros_like(), value }
    }

    /// Takes `self`, so that burn can work in place.
    pub fn descend(self, gradient: Tensor<B, 2>, stride: Stride) -> Self {
        let sum = self.sum * MEAN_DECAY + gradient.clone();
        let squares = self.squares * SQUARE_DECAY + gradient.clone() * gradient;
        let pace = (squares.clone().sqrt() + stride.epsilon).recip() * stride.rate;
        Self { value: self.value - pace * sum.clone(), sum, squares }
    }
}
