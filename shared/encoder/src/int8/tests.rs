//! Each step of the fast path, on every kernel that this CPU has, against the portable kernel and plain arithmetic.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{
    HEADS, HIDDEN, INTERMEDIATE,
    attention::{attend, channel_at},
    calibration::Spread,
    dense::Dense,
    forward::Steps,
    multiply::{Finish, Gelu, Linear, Store},
    normalise::Norm,
    quantise::ByteRows,
};
use crate::kernel::{Kernel, Simd, Task};

#[derive(Clone, Copy)]
enum Step<'a> {
    Linear(Linear<'a>),
    Gelu,
    Normalise(&'a Norm),
    Attend,
}

impl Task for (Step<'_>, &[f32]) {
    type Output = Vec<f32>;

    fn run<S: Simd>(self, simd: S) -> Vec<f32> {
        let (step, inputs) = self;
        let mut outputs = inputs.to_vec();
        match step {
            Step::Linear(linear) => {
                outputs.resize(inputs.len() / linear.gain.len() * OUTPUTS, 0.0);
                let mut steps = Steps { simd, bytes: &mut ByteRows::default(), observer: None };
                steps.linear::<Store>(linear, inputs, &mut outputs);
            }
            Step::Gelu => {
                for values in outputs.chunks_exact_mut(S::LANES) {
                    simd.store(values, Gelu::apply(simd, simd.load(values), values));
                }
            }
            Step::Normalise(norm) => norm.apply(simd, &mut outputs),
            Step::Attend => {
                outputs.truncate(inputs.len() / 3);
                attend(simd, bytemuck::cast_slice(inputs), outputs.as_chunks_mut().0);
            }
        }
        outputs
    }
}

const OUTPUTS: usize = 128;

/// Every kernel must give the portable kernel's bits, and those must lie within `tolerance` of `expected`.
fn check(step: Step, inputs: &[f32], expected: &[f32], tolerance: f32) {
    let scalar = Kernel::Portable.run((step, inputs));
    for kernel in Kernel::supported() {
        let outputs = kernel.run((step, inputs));
        assert!(
            bytemuck::cast_slice::<_, u32>(&outputs) == bytemuck::cast_slice::<_, u32>(&scalar),
            "{kernel:?} differs"
        );
    }
    assert_eq!(scalar.len(), expected.len());
    for (found, expected) in scalar.iter().zip(expected) {
        assert!((found - expected).abs() <= tolerance, "{found} should be {expected}");
    }
}

fn noise(seed: usize, count: usize) -> Vec<f32> {
    let mut random = ChaCha8Rng::seed_from_u64(seed as u64);
    (0..count).map(|_| random.random_range(-1.0..1.0)).collect()
}

fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn check_linear(dense: &Dense, spread: Option<&Spread>, rows: &[f32], tolerance: f32) {
    let outputs =
        |row| dense.columns.iter().zip(&dense.bias).map(move |(column, bias)| dot(row, column) + bias);
    let expected: Vec<f32> = rows.chunks(dense.columns[0].len()).flat_map(outputs).collect();
    check(Step::Linear(dense.round(spread).get()), rows, &expected, tolerance);
}

#[test]
fn a_linear_layer_takes_any_number_of_rows_and_inputs_far_from_zero() {
    for (inputs, count) in [(HIDDEN, 2), (HIDDEN, 6), (HIDDEN, 13), (INTERMEDIATE, 7)] {
        let columns = (0..OUTPUTS).map(|seed| noise(seed, inputs)).collect();
        let rows: Vec<f32> = noise(999, inputs * count).iter().map(|value| value + 20.0).collect();
        let mut spread = Spread::new(inputs);
        spread.add(&rows);
        // The outputs spread by √inputs / 3; the largest error should be about a tenth of that.
        let tolerance = 0.04 * (inputs as f32).sqrt();
        check_linear(&Dense { columns, bias: noise(7, OUTPUTS) }, Some(&spread), &rows, tolerance);
    }
}

#[test]
fn sums_are_exact_even_where_a_row_equals_a_column() {
    // From a lone spike, through pairs that share a 16-bit lane, to a flat row, in both signs.
    let pattern = |index: usize| -> Vec<f32> {
        let sign = if index.is_multiple_of(2) { 1.0 } else { -1.0 };
        (0..HIDDEN)
            .map(|input| if input % 48 <= index / 2 && input % 96 < 48 + index { sign } else { 0.0 })
            .collect()
    };
    let mut columns: Vec<_> = (0..OUTPUTS).map(pattern).collect();
    columns[OUTPUTS - 1].fill(0.0);
    let rows = columns.concat();
    check_linear(&Dense { columns, bias: vec![0.0; OUTPUTS] }, None, &rows, 0.06 * HIDDEN as f32);
}

#[test]
fn gelu_is_close_to_its_definition() {
    let inputs: Vec<f32> = (-80..80).map(|tenths| tenths as f32 / 10.0).collect();
    let density = |x: f64| (-x * x / 2.0).exp() / std::f64::consts::TAU.sqrt();
    let below = |x: f64| {
        0.5 + (0..500).map(|step| density(x * (f64::from(step) + 0.5) / 500.0)).sum::<f64>() * x / 500.0
    };
    let expected: Vec<f32> = inputs.iter().map(|&x| x * below(x.into()) as f32).collect();
    check(Step::Gelu, &inputs, &expected, 0.0006);
}

#[test]
fn normalising_standardises_each_row() {
    let norm =
        Norm { gain: noise(1, HIDDEN).try_into().unwrap(), bias: noise(2, HIDDEN).try_into().unwrap() };
    let rows: Vec<f32> = noise(3, 5 * HIDDEN).iter().map(|value| 7.0 * value + 1.0).collect();
    let mut expected = Vec::new();
    for row in rows.chunks(HIDDEN) {
        let mean = row.iter().sum::<f32>() / HIDDEN as f32;
        let deviation = (dot(row, row) / HIDDEN as f32 - mean * mean).sqrt();
        expected.extend((0..HIDDEN).map(|at| (row[at] - mean) / deviation * norm.gain[at] + norm.bias[at]));
    }
    check(Step::Normalise(&norm), &rows, &expected, 1e-5);
}

#[test]
fn attention_is_a_softmax_within_each_head() {
    let head_of = |place: usize| channel_at(place) / (HIDDEN / HEADS);
    for (count, size) in [(1, 1.0), (2, 1.0), (4, 1.0), (7, 6.0), (17, 1.0), (crate::MAX_TOKENS, 1.0)] {
        let inputs: Vec<f32> = noise(count, count * 3 * HIDDEN).iter().map(|value| value * size).collect();
        let tokens: &[[[f32; HIDDEN]; 3]] = bytemuck::cast_slice(&inputs);
        let mut expected = Vec::new();
        for [query, _, _] in tokens {
            let (mut answer, mut totals) = ([0.0; HIDDEN], [0.0; HEADS]);
            for [_, key, value] in tokens {
                let mut scores = [0.0; HEADS];
                (0..HIDDEN).for_each(|at| scores[head_of(at)] += f64::from(query[at] * key[at]));
                let weights = scores.map(f64::exp2);
                (0..HEADS).for_each(|head| totals[head] += weights[head]);
                (0..HIDDEN).for_each(|at| answer[at] += weights[head_of(at)] * f64::from(value[at]));
            }
            expected.extend((0..HIDDEN).map(|at| (answer[at] / totals[head_of(at)]) as f32));
        }
        check(Step::Attend, &inputs, &expected, 0.0003 * size);
    }
}
