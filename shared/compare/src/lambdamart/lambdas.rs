//! LambdaRank's gradients: RankNet's for each pair, weighted by what swapping the pair would do to NDCG.
//!
//! The two normalisations, by a pair's gap in score and by a role's total pull, are LightGBM's.

use std::ops::Range;

use rayon::prelude::*;

use crate::Table;

/// A pair counts if one of the two is this near the top. One role alone can afford more, and needs them: its
/// labels are all that there is to order the rest of the list by.
const TOP_OF_EACH_ROLE: usize = 30;
const TOP_OF_ONE_ROLE: usize = 300;

/// The first and second derivative of the loss in one row's score.
pub(super) type Slope = [f32; 2];

pub(super) struct Lambdas {
    roles: Vec<Role>,
    slopes: Vec<Slope>,
}

impl Lambdas {
    pub fn new(table: &Table) -> Self {
        let top = if table.roles().count() == 1 { TOP_OF_ONE_ROLE } else { TOP_OF_EACH_ROLE };
        let gains = table.relevances();
        Self { roles: table.roles().map(|rows| Role::new(&gains, rows, top)).collect(), slopes: Vec::new() }
    }

    /// The slope of each row at these scores.
    pub fn at(&mut self, scores: &[f32]) -> &[Slope] {
        let by_role: Vec<_> =
            self.roles.par_iter().map(|role| role.slopes(&scores[role.rows.clone()])).collect();
        self.slopes = by_role.concat();
        &self.slopes
    }
}

struct Role {
    rows: Range<usize>,
    top: usize,
    /// For each row, over the discounted gain of the best order.
    gains: Vec<f32>,
    /// For each place.
    discounts: Vec<f32>,
}

impl Role {
    fn new(gains: &[f32], rows: Range<usize>, top: usize) -> Self {
        let gains = &gains[rows.clone()];
        let discounts: Vec<f32> = (0..gains.len()).map(|place| (place as f32 + 2.0).log2().recip()).collect();
        let mut best = gains.to_vec();
        best.sort_unstable_by(|a, b| b.total_cmp(a));
        let ideal: f32 = best.iter().zip(&discounts).take(top).map(|(gain, discount)| gain * discount).sum();
        let gains = gains.iter().map(|gain| gain / ideal.max(f32::MIN_POSITIVE)).collect();
        Self { rows, top, gains, discounts }
    }

    fn slopes(&self, scores: &[f32]) -> Vec<Slope> {
        let count = scores.len();
        let order = falling(scores);
        let in_order = |values: &[f32]| order.iter().map(|&row| values[row]).collect::<Vec<f32>>();
        let (scores, gains, discounts) = (in_order(scores), in_order(&self.gains), &self.discounts[..count]);
        // With these, a pair's probability takes a division and no exponential.
        let odds: Vec<f32> = scores.iter().map(|score| (score - scores[0]).max(-60.0).exp()).collect();
        let least_gap = if scores[0] == scores[count - 1] { 1.0 } else { 0.01 };

        let [mut firsts, mut seconds, mut pulls, mut curves] = [(); 4].map(|()| vec![0.0_f32; count]);
        let mut total = 0.0;
        for high in 0..self.top.min(count) {
            let (score, gain, discount, odd) = (scores[high], gains[high], discounts[high], odds[high]);
            let below = high + 1..count;
            let (pulls, curves) = (&mut pulls[below.clone()], &mut curves[below.clone()]);
            let lower = scores[below.clone()].iter().zip(&gains[below.clone()]);
            let lower = lower.zip(discounts[below.clone()].iter().zip(&odds[below.clone()]));
            // No branch and no running sum, so that this compiles to SIMD.
            for ((pull, curve), ((low_score, low_gain), (low_discount, &low_odd))) in
                pulls.iter_mut().zip(curves.iter_mut()).zip(lower)
            {
                let weight =
                    (gain - low_gain) * (discount - low_discount) / (least_gap + (score - low_score));
                let wrong = if weight > 0.0 { low_odd } else { odd } / (odd + low_odd);
                *pull = weight * wrong;
                *curve = pull.abs() * (1.0 - wrong);
            }
            firsts[below.clone()].iter_mut().zip(&*pulls).for_each(|(first, pull)| *first += pull);
            seconds[below].iter_mut().zip(&*curves).for_each(|(second, curve)| *second += curve);
            firsts[high] -= sum(pulls, |pull| pull);
            seconds[high] += sum(curves, |curve| curve);
            total += 2.0 * sum(pulls, f32::abs);
        }
        let scale = if total > 0.0 { total.ln_1p() / (total * std::f32::consts::LN_2) } else { 0.0 };
        let mut slopes = vec![Slope::default(); count];
        for (place, row) in order.into_iter().enumerate() {
            slopes[row] = [firsts[place] * scale, seconds[place] * scale];
        }
        slopes
    }
}

/// The rows by falling score. Integers sort several times as fast as floats behind an index.
fn falling(scores: &[f32]) -> Vec<usize> {
    let key = |(row, score): (u32, &f32)| {
        let bits = score.to_bits();
        u64::from(if score.is_sign_negative() { bits } else { !bits & (u32::MAX >> 1) }) << 32
            | u64::from(row)
    };
    let mut keys: Vec<u64> = (0..).zip(scores).map(key).collect();
    keys.sort_unstable();
    keys.into_iter().map(|key| key as u32 as usize).collect()
}

/// A sum in eight lanes, which the compiler may not make of a plain one.
fn sum(values: &[f32], of: impl Fn(f32) -> f32) -> f32 {
    let (chunks, rest) = values.as_chunks::<8>();
    let lanes = chunks
        .iter()
        .fold([0.0; 8], |lanes, chunk| std::array::from_fn(|lane| lanes[lane] + of(chunk[lane])));
    lanes.into_iter().chain(rest.iter().map(|&value| of(value))).sum()
}
