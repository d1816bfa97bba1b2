//! A trained network, which scores without burn.

use ndarray::{Array2, ArrayView1, ArrayView2};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

/// LeakyReLU's slope below zero.
pub(super) const LEAK: f32 = 0.2;
/// The rows that are scored together: enough to pay for packing the weights, few enough to stay in cache.
const BLOCK: usize = 256;

/// The weights of a trained deep RankNet.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Network {
    pub(super) hidden: [Dense; 2],
    pub(super) output: Vec<f32>,
}

/// A hidden layer, with batch norm folded in.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Dense {
    /// One row for each input.
    pub weights: Vec<f32>,
    pub bias: Vec<f32>,
}

impl Dense {
    fn inputs(&self) -> usize {
        self.weights.len() / self.bias.len()
    }

    fn apply(&self, input: Array2<f32>) -> Array2<f32> {
        let weights = ArrayView2::from_shape((self.inputs(), self.bias.len()), &self.weights);
        let mut output = input.dot(&weights.expect("the shape comes from the length"));
        output.zip_mut_with(&ArrayView1::from(&self.bias), |value, bias| {
            *value = (*value + bias).max((*value + bias) * LEAK);
        });
        output
    }
}

impl Network {
    /// The length of the vectors that it scores.
    pub fn width(&self) -> usize {
        self.hidden[0].inputs()
    }

    /// The score of each item's `vector`, on all cores. Only differences between scores have a meaning: they are
    /// log-odds that one is preferred. A score does not depend on the other items, nor on the threads.
    ///
    /// # Panics
    ///
    /// If a vector's length is not [`Self::width`].
    pub fn scores<T: Sync, V: AsRef<[f32]>>(&self, items: &[T], vector: impl Fn(&T) -> V + Sync) -> Vec<f32> {
        let block = |items: &[T]| {
            let mut input = Array2::zeros((items.len(), self.width()));
            for (mut row, item) in input.rows_mut().into_iter().zip(items) {
                row.as_slice_mut().expect("rows are contiguous").copy_from_slice(vector(item).as_ref());
            }
            self.score_rows(input)
        };
        items.par_chunks(BLOCK).flat_map_iter(block).collect()
    }

    fn score_rows(&self, input: Array2<f32>) -> Vec<f32> {
        let last = self.hidden.iter().fold(input, |input, layer| layer.apply(input));
        last.rows().into_iter().map(|row| row.dot(&ArrayView1::from(&self.output))).collect()
    }
}
