//! A linear layer in floats, and its rounding to bytes.

use bytemuck::Zeroable;

use super::{
    calibration::Spread,
    multiply::{Linear, PANEL, PanelBlock, PanelScales},
    quantise::{BLOCK, RUN, RUN_NORM, WORDS, ZERO},
};

/// A linear layer in floats.
pub(super) struct Dense {
    /// For each output, a weight for each input.
    pub columns: Vec<Vec<f32>>,
    pub bias: Vec<f32>,
}

/// A [`Linear`] that owns its parts.
pub(super) struct Rounded {
    gain: Vec<f32>,
    shift: Vec<f32>,
    scales: Vec<PanelScales>,
    blocks: Vec<PanelBlock>,
}

impl Rounded {
    pub fn get(&self) -> Linear<'_> {
        Linear { gain: &self.gain, shift: &self.shift, scales: &self.scales, blocks: &self.blocks }
    }
}

impl Dense {
    /// Rounds the layer for inputs that lie as `spread` says, or with no such knowledge.
    ///
    /// The inputs' means go into the bias, where they cost no precision. Each input is then scaled to the same size
    /// as its weights, which makes the product of the two norms, and so the rounding error, least.
    pub fn round(&self, spread: Option<&Spread>) -> Rounded {
        let inputs = self.columns[0].len();
        let (means, gain) = match spread {
            Some(spread) => (spread.means().collect(), self.balancing_gains(spread)),
            None => (vec![0.0; inputs], vec![1.0; inputs]),
        };
        let depth = inputs / BLOCK;
        let mut scales = vec![PanelScales::zeroed(); self.bias.len() / PANEL];
        let mut blocks = vec![PanelBlock::zeroed(); scales.len() * depth];
        for (output, (column, bias)) in self.columns.iter().zip(&self.bias).enumerate() {
            let (panel, place) = (output / PANEL, output % PANEL);
            let balanced: Vec<f32> = column.iter().zip(&gain).map(|(weight, gain)| weight / gain).collect();
            let scale = finest_scale(&balanced);
            let scales = &mut scales[panel];
            scales.scale[place] = scale;
            scales.bias[place] =
                bias + column.iter().zip(&means).map(|(weight, mean)| weight * mean).sum::<f32>();
            for (weights, block) in balanced.chunks(BLOCK).zip(&mut blocks[panel * depth..]) {
                let mut starts = [0; 2];
                for (input, weight) in weights.iter().enumerate() {
                    let byte = (weight / scale).round() as i8;
                    block.words[input % WORDS][place][input / WORDS] = byte;
                    starts[input / RUN] -= ZERO * i32::from(byte);
                }
                // A 16-bit sum may wrap on its way, from the start on. Only its end must fit.
                block.narrow_start[place] = starts.map(|start| start as i16);
                scales.wide_start[place] += starts[0] + starts[1];
            }
        }
        let shift = means.iter().zip(&gain).map(|(mean, gain)| -mean * gain).collect();
        Rounded { gain, shift, scales, blocks }
    }

    fn balancing_gains(&self, spread: &Spread) -> Vec<f32> {
        let mut squares = vec![f32::MIN_POSITIVE; self.columns[0].len()];
        for column in &self.columns {
            squares.iter_mut().zip(column).for_each(|(sum, weight)| *sum += weight * weight);
        }
        squares
            .iter()
            .zip(spread.variances())
            .map(|(squares, variance)| (squares / variance).sqrt().sqrt())
            .collect()
    }
}

/// The finest scale at which every run is short enough, and every pair of weights small enough.
fn finest_scale(weights: &[f32]) -> f32 {
    let scale_of_run = |run: &[f32]| {
        let norm = run.iter().map(|weight| weight * weight).sum::<f32>().sqrt();
        // AVX2 saturates the sum of two products. With weights that add up to 128, it is at most 255 × 128.
        let (first, second) = run.split_at(WORDS);
        let pair = first.iter().zip(second).map(|(a, b)| a.abs() + b.abs()).fold(0.0, f32::max);
        (norm / RUN_NORM).max(pair / 127.0)
    };
    weights.chunks(RUN).map(scale_of_run).fold(f32::MIN_POSITIVE, f32::max)
}
