//! Where the inputs of each linear layer lie, as seen on a few made-up headlines and scraps of text.

use super::{
    batches,
    forward::{Forward, Scratch},
    weights::Model,
};
use crate::kernel::Kernel;

/// One text a line. Changing them changes the weights, whose version must then rise.
pub(super) const TEXTS: &str = include_str!("calibration.txt");

/// The share of a layer's mean variance that every input is given. Some are quiet only on these few texts.
const VARIANCE_FLOOR: f64 = 0.3;

/// The mean and variance of each input of one linear layer.
pub(super) struct Spread {
    rows: f64,
    sums: Vec<f64>,
    squares: Vec<f64>,
}

impl Spread {
    pub fn new(inputs: usize) -> Self {
        Self { rows: 0.0, sums: vec![0.0; inputs], squares: vec![0.0; inputs] }
    }

    pub fn add(&mut self, rows: &[f32]) {
        for row in rows.chunks_exact(self.sums.len()) {
            self.rows += 1.0;
            for ((sum, square), &value) in self.sums.iter_mut().zip(&mut self.squares).zip(row) {
                *sum += f64::from(value);
                *square += f64::from(value) * f64::from(value);
            }
        }
    }

    pub fn means(&self) -> impl Iterator<Item = f32> {
        self.sums.iter().map(|sum| (sum / self.rows) as f32)
    }

    pub fn variances(&self) -> impl Iterator<Item = f32> {
        let seen = self
            .sums
            .iter()
            .zip(&self.squares)
            .map(|(sum, square)| (square - sum * sum / self.rows) / self.rows);
        let floor = VARIANCE_FLOOR * seen.clone().sum::<f64>() / self.sums.len() as f64;
        seen.map(move |variance| (variance + floor) as f32)
    }
}

/// The spread at each linear layer of `model`, in the order in which they run.
pub(super) fn measure(model: &Model, texts: &[Vec<u32>], kernel: Kernel) -> Vec<Spread> {
    let mut spreads = Vec::new();
    let mut scratch = Scratch::default();
    for batch in batches(texts) {
        let mut layer = 0;
        let mut observe = |rows: &[f32], inputs| {
            if layer == spreads.len() {
                spreads.push(Spread::new(inputs));
            }
            spreads[layer].add(rows);
            layer += 1;
        };
        kernel.run(Forward { model, batch, scratch: &mut scratch, observer: Some(&mut observe) });
    }
    spreads
}
