//! Self-attention within one text.
//!
//! Texts are too short for a matrix product to pay. Instead each quad of lanes works on one head, so that a vector
//! serves several heads at once, and the projections are stored in the order that this needs.

use std::f32::consts::LOG2_E;

use super::{HEADS, HIDDEN};
use crate::{MAX_TOKENS, kernel::Simd};

const HEAD: usize = HIDDEN / HEADS;
/// Four channels of every head, side by side.
const STRIPE: usize = 4 * HEADS;
const STRIPES: usize = HIDDEN / STRIPE;

/// A token's query, key and value, each in the order of [`channel_at`].
pub(super) type Projections = [[f32; HIDDEN]; 3];
const QUERY: usize = 0;
const KEY: usize = 1;
const VALUE: usize = 2;

/// The model's own channel that is kept at `place`.
pub(super) fn channel_at(place: usize) -> usize {
    let (stripe, head, lane) = (place / STRIPE, place % STRIPE / 4, place % 4);
    head * HEAD + stripe * 4 + lane
}

/// What the queries are multiplied by beforehand: the usual scale, and the change to powers of two.
pub(super) fn query_scale() -> f32 {
    LOG2_E / (HEAD as f32).sqrt()
}

/// Writes each token's answer, in the order of [`channel_at`].
#[inline(always)]
pub(super) fn attend<S: Simd>(simd: S, tokens: &[Projections], answers: &mut [[f32; HIDDEN]]) {
    // Keys are taken four at a time. The last four is filled up with repeats, which get no weight.
    let fours = tokens.len().div_ceil(4);
    let mut keys = [None; MAX_TOKENS / 4];
    for (four, keys) in keys[..fours].iter_mut().enumerate() {
        *keys = Some([0, 1, 2, 3].map(|key| &tokens[(4 * four + key).min(tokens.len() - 1)]));
    }
    let mask: [f32; 16] =
        std::array::from_fn(|lane| if 4 * (fours - 1) + lane % 4 < tokens.len() { 0.0 } else { -1e30 });
    let keys = &keys[..fours];
    let mut scores = [simd.splat(0.0); MAX_TOKENS / 4];
    let scores = &mut scores[..fours];

    for vector in 0..STRIPE / S::LANES {
        let at = vector * S::LANES;
        for (token, answer) in tokens.iter().zip(answers.iter_mut()) {
            for (score, keys) in scores.iter_mut().zip(keys.iter().flatten()) {
                *score = score_four(simd, token, keys, at);
            }
            scores[fours - 1] = simd.add(scores[fours - 1], simd.load(&mask));
            let total = exponentiate(simd, scores);

            let mut sums = [simd.splat(0.0); STRIPES];
            for (&weights, keys) in scores.iter().zip(keys.iter().flatten()) {
                add_value(simd, &mut sums, simd.shuffle::<0b00_00_00_00>(weights), keys[0], at);
                add_value(simd, &mut sums, simd.shuffle::<0b01_01_01_01>(weights), keys[1], at);
                add_value(simd, &mut sums, simd.shuffle::<0b10_10_10_10>(weights), keys[2], at);
                add_value(simd, &mut sums, simd.shuffle::<0b11_11_11_11>(weights), keys[3], at);
            }
            let share = simd.div(simd.splat(1.0), total);
            for (stripe, &sum) in sums.iter().enumerate() {
                simd.store(&mut answer[stripe * STRIPE + at..], simd.mul(sum, share));
            }
        }
    }
}

/// In each head's quad, the dot products of one query with four keys.
#[inline(always)]
fn score_four<S: Simd>(simd: S, token: &Projections, keys: &[&Projections; 4], at: usize) -> S::Floats {
    let mut dots = [simd.splat(0.0); 4];
    for stripe in 0..STRIPES {
        let place = stripe * STRIPE + at;
        let query = simd.load(&token[QUERY][place..]);
        for (dot, key) in dots.iter_mut().zip(keys) {
            *dot = simd.mul_add(query, simd.load(&key[KEY][place..]), *dot);
        }
    }
    simd.add_pairs(simd.add_pairs(dots[0], dots[1]), simd.add_pairs(dots[2], dots[3]))
}

/// Turns scores into the weights of a softmax, and returns each head's total in all of its lanes.
#[inline(always)]
fn exponentiate<S: Simd>(simd: S, scores: &mut [S::Floats]) -> S::Floats {
    let mut highest = simd.splat(f32::MIN);
    for &score in &*scores {
        highest = simd.max(highest, score);
    }
    highest = simd.max(highest, simd.shuffle::<0b10_11_00_01>(highest));
    highest = simd.max(highest, simd.shuffle::<0b01_00_11_10>(highest));
    let mut total = simd.splat(0.0);
    for score in scores {
        *score = power_of_two(simd, simd.sub(*score, highest));
        total = simd.add(total, *score);
    }
    total = simd.add(total, simd.shuffle::<0b10_11_00_01>(total));
    simd.add(total, simd.shuffle::<0b01_00_11_10>(total))
}

/// 2ˣ for x ≤ 0, within 0.02%. It stops at 2⁻⁶⁰, which is nothing, and keeps clear of slow subnormal numbers.
#[inline(always)]
fn power_of_two<S: Simd>(simd: S, exponent: S::Floats) -> S::Floats {
    let exponent = simd.max(exponent, simd.splat(-60.0));
    // Adding 1.5 × 2²³ rounds a small float of either sign, and leaves the integer in its lowest bits.
    let rounder = simd.splat(12_582_912.0);
    let whole = simd.add(exponent, rounder);
    let fraction = simd.sub(exponent, simd.sub(whole, rounder));
    let mut power = simd.splat(0.055_020_887);
    for coefficient in [0.242_296_16, 0.693_257_1, 0.999_949_46] {
        power = simd.mul_add(power, fraction, simd.splat(coefficient));
    }
    bytemuck::cast(simd.add_words(bytemuck::cast(power), simd.shift_left(bytemuck::cast(whole), 23)))
}

#[inline(always)]
fn add_value<S: Simd>(
    simd: S,
    sums: &mut [S::Floats; STRIPES],
    weight: S::Floats,
    key: &Projections,
    at: usize,
) {
    for (stripe, sum) in sums.iter_mut().enumerate() {
        *sum = simd.mul_add(weight, simd.load(&key[VALUE][stripe * STRIPE + at..]), *sum);
    }
}
