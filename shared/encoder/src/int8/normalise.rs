//! Layer normalisation, and sums along a row that come out the same at any width of vector.

use bytemuck::{Pod, Zeroable};

use super::HIDDEN;
use crate::kernel::Simd;

const EPSILON: f32 = 1e-12;

/// A layer normalisation's learned values.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Norm {
    pub gain: [f32; HIDDEN],
    pub bias: [f32; HIDDEN],
}

impl Norm {
    /// Gives each row a mean of 0 and a variance of 1, and then the gain and bias.
    #[inline(always)]
    pub fn apply<S: Simd>(&self, simd: S, rows: &mut [f32]) {
        for row in rows.as_chunks_mut::<HIDDEN>().0 {
            let (mut values, mut squares) = (Total::new(simd), Total::new(simd));
            for sixteen in row.as_chunks::<16>().0 {
                for vector in 0..16 / S::LANES {
                    let value = simd.load(&sixteen[vector * S::LANES..]);
                    values.add(vector, value);
                    squares.add_square(vector, value);
                }
            }
            let mean = values.sum() / HIDDEN as f32;
            let variance = (squares.sum() / HIDDEN as f32 - mean * mean).max(0.0);
            let scale = 1.0 / (variance + EPSILON).sqrt();
            let (scale, shift) = (simd.splat(scale), simd.splat(-mean * scale));
            for vector in 0..HIDDEN / S::LANES {
                let at = vector * S::LANES;
                let standard = simd.mul_add(simd.load(&row[at..]), scale, shift);
                let value = simd.mul_add(standard, simd.load(&self.gain[at..]), simd.load(&self.bias[at..]));
                simd.store(&mut row[at..], value);
            }
        }
    }
}

/// A sum kept in 16 lanes, however many vectors that takes. The order of additions is then the same on every CPU.
pub(super) struct Total<S: Simd> {
    simd: S,
    parts: [S::Floats; 4],
}

impl<S: Simd> Total<S> {
    const PARTS: usize = 16 / S::LANES;

    #[inline(always)]
    pub fn new(simd: S) -> Self {
        Self { simd, parts: [simd.splat(0.0); 4] }
    }

    /// Adds a row's vector, which is the one numbered `vector`.
    #[inline(always)]
    pub fn add(&mut self, vector: usize, value: S::Floats) {
        let part = &mut self.parts[vector % Self::PARTS];
        *part = self.simd.add(*part, value);
    }

    #[inline(always)]
    pub fn add_square(&mut self, vector: usize, value: S::Floats) {
        let part = &mut self.parts[vector % Self::PARTS];
        *part = self.simd.mul_add(value, value, *part);
    }

    #[inline(always)]
    pub fn sum(self) -> f32 {
        let Self { simd, parts: [a, b, c, d] } = self;
        simd.sum_lanes(match Self::PARTS {
            1 => a,
            2 => simd.add(a, b),
            _ => simd.add(simd.add(a, c), simd.add(b, d)),
        })
    }
}
