//! Rows of floats to rows of bytes, small enough that their dot products are exact in 16 bits.
//!
//! A row is cut into *runs* of 96 values, and scaled so that no run is longer, as a vector, than [`RUN_NORM`].
//! Rounding adds at most √96 / 2 < 5 to that. Weights are scaled likewise, so by Cauchy-Schwarz the dot product
//! of two runs is at most 181² = 32,761, which fits `i16`. AVX2 sums in 16 bits and VNNI in 32, to the same result.

use super::{INTERMEDIATE, multiply::Linear, normalise::Total};
use crate::kernel::Simd;

pub(super) const RUN: usize = 96;
pub(super) const RUN_NORM: f32 = 176.0;
/// Two runs, which share their words: the first takes the two lower bytes of each, the second the upper.
pub(super) const BLOCK: usize = 2 * RUN;
/// The words of a block. Byte `b` of word `w` holds the block's value `b * WORDS + w`.
pub(super) const WORDS: usize = BLOCK / 4;
/// The rows that are multiplied at once.
pub(super) const TILE_ROWS: usize = 6;
/// Added to every value, since the instructions want one unsigned operand.
pub(super) const ZERO: i32 = 128;

/// Adding 2²³ to a small positive float rounds it, and leaves the integer in its lowest bits.
const ROUNDER: f32 = 8_388_608.0;

/// One block of each row of a tile.
pub(super) type TileBlock = [[u32; WORDS]; TILE_ROWS];

/// Rows of bytes, in tiles. The last tile may end in stale rows, whose products nobody reads.
#[derive(Default)]
pub(super) struct ByteRows {
    /// Tile after tile, and within each block after block.
    pub blocks: Vec<TileBlock>,
    /// For each row, what one step of a byte is worth.
    pub scales: Vec<[f32; TILE_ROWS]>,
}

impl ByteRows {
    /// Takes `rows`, which are the inputs of `linear`.
    #[inline(always)]
    pub fn fill<S: Simd>(&mut self, simd: S, rows: &[f32], linear: Linear) {
        let inputs = linear.gain.len();
        let tiles = (rows.len() / inputs).div_ceil(TILE_ROWS);
        let depth = inputs / BLOCK;
        if self.blocks.len() < tiles * depth {
            self.blocks.resize(tiles * depth, [[0; WORDS]; TILE_ROWS]);
        }
        self.scales.resize(tiles, [0.0; TILE_ROWS]);

        let mut balanced = [0.0; INTERMEDIATE];
        let balanced = &mut balanced[..inputs];
        for (index, row) in rows.chunks_exact(inputs).enumerate() {
            let (tile, place) = (index / TILE_ROWS, index % TILE_ROWS);
            let scale = balance(simd, row, linear, balanced);
            self.scales[tile][place] = scale;
            let steps = simd.splat(1.0 / scale);
            for (values, block) in balanced.as_chunks().0.iter().zip(&mut self.blocks[tile * depth..]) {
                pack(simd, values, steps, &mut block[place]);
            }
        }
    }
}

/// Applies each input's gain and shift, and returns the finest scale at which the row keeps within its limits.
#[inline(always)]
fn balance<S: Simd>(simd: S, row: &[f32], linear: Linear, balanced: &mut [f32]) -> f32 {
    let settings = linear.gain.as_chunks::<RUN>().0.iter().zip(linear.shift.as_chunks::<RUN>().0);
    let runs = row.as_chunks::<RUN>().0.iter().zip(balanced.as_chunks_mut::<RUN>().0);
    let mut longest = 0f32;
    let mut largest = simd.splat(0.0);
    for ((run, balanced), (gain, shift)) in runs.zip(settings) {
        let mut squares = Total::new(simd);
        let mut largest_of_run = simd.splat(0.0);
        for vector in 0..RUN / S::LANES {
            let at = vector * S::LANES;
            let value = simd.mul_add(simd.load(&run[at..]), simd.load(&gain[at..]), simd.load(&shift[at..]));
            simd.store(&mut balanced[at..], value);
            squares.add_square(vector, value);
            largest_of_run = simd.max(largest_of_run, simd.abs(value));
        }
        longest = longest.max(squares.sum());
        largest = simd.max(largest, largest_of_run);
    }
    (longest.sqrt() / RUN_NORM).max(simd.max_lane(largest) / 127.0).max(f32::MIN_POSITIVE)
}

#[inline(always)]
fn pack<S: Simd>(simd: S, values: &[f32; BLOCK], steps: S::Floats, words: &mut [u32; WORDS]) {
    let offset = simd.splat(ROUNDER + ZERO as f32);
    for vector in 0..WORDS / S::LANES {
        let at = vector * S::LANES;
        // The rounder's own bits are shifted out of all but the lowest byte's float, so they are taken off once.
        let mut word = simd.splat_word(ROUNDER.to_bits().wrapping_neg());
        for byte in 0..4 {
            let rounded = simd.mul_add(simd.load(&values[byte * WORDS + at..]), steps, offset);
            word = simd.add_words(word, simd.shift_left(bytemuck::cast(rounded), 8 * byte as i32));
        }
        simd.store_words(&mut words[at..], word);
    }
}
