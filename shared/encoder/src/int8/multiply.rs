//! The linear layers, where nearly all the time goes.

use bytemuck::{Pod, Zeroable};

use super::quantise::{BLOCK, ByteRows, TILE_ROWS, TileBlock, WORDS};
use crate::kernel::{Simd, prefetch};

/// The outputs whose weights lie together: one word of each fills a cache line.
pub(super) const PANEL: usize = 16;
/// The most vectors across any kernel's tile.
const WIDEST_TILE: usize = 4;

/// The weights from one block of inputs to one panel of outputs.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct PanelBlock {
    /// Where each run's 16-bit sum starts, so as to cancel the offset in the inputs' bytes.
    pub narrow_start: [[i16; 2]; PANEL],
    pub words: [[[i8; 4]; PANEL]; WORDS],
}

/// What turns one panel's sums into outputs.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct PanelScales {
    /// Where a 32-bit sum over all the blocks starts.
    pub wide_start: [i32; PANEL],
    pub scale: [f32; PANEL],
    pub bias: [f32; PANEL],
}

/// A linear layer. Each input is multiplied by its `gain` and moved by its `shift` before it is rounded.
#[derive(Clone, Copy)]
pub(super) struct Linear<'a> {
    pub gain: &'a [f32],
    pub shift: &'a [f32],
    pub scales: &'a [PanelScales],
    /// Panel after panel, and within each block after block.
    pub blocks: &'a [PanelBlock],
}

/// What is done with each output while it is still in a register.
pub(super) trait Finish {
    /// The value to store in `place`.
    fn apply<S: Simd>(simd: S, output: S::Floats, place: &[f32]) -> S::Floats;
}

pub(super) struct Store;
/// Adds to what is there: the residual connection.
pub(super) struct Accumulate;
pub(super) struct Gelu;

impl Finish for Store {
    #[inline(always)]
    fn apply<S: Simd>(_: S, output: S::Floats, _: &[f32]) -> S::Floats {
        output
    }
}

impl Finish for Accumulate {
    #[inline(always)]
    fn apply<S: Simd>(simd: S, output: S::Floats, place: &[f32]) -> S::Floats {
        simd.add(output, simd.load(place))
    }
}

impl Finish for Gelu {
    /// GELU(x) = max(x, 0) - |x| Φ(-|x|). A cubic, fitted to the fourth root of Φ, gives it within 0.0006.
    #[inline(always)]
    fn apply<S: Simd>(simd: S, output: S::Floats, _: &[f32]) -> S::Floats {
        let size = simd.min(simd.abs(output), simd.splat(4.0));
        let mut root = simd.splat(0.011_803_761);
        for coefficient in [-0.050_266_564, -0.174_047_93, 0.843_319_6] {
            root = simd.mul_add(root, size, simd.splat(coefficient));
        }
        let square = simd.mul(root, root);
        simd.sub(simd.max(output, simd.splat(0.0)), simd.mul(size, simd.mul(square, square)))
    }
}

/// Multiplies `rows` by `linear`, into as many rows of `outputs`.
#[inline(always)]
pub(super) fn multiply<S: Simd, F: Finish>(simd: S, rows: &ByteRows, linear: Linear, outputs: &mut [f32]) {
    let depth = linear.gain.len() / BLOCK;
    let width = linear.scales.len() * PANEL;
    let panels = S::TILE_VECTORS * S::LANES / PANEL;
    // A strip of weights stays in the cache while all the rows pass by, and meanwhile the next one is fetched.
    let mut strips = linear.blocks.chunks_exact(panels * depth).peekable();
    for (index, scales) in linear.scales.chunks_exact(panels).enumerate() {
        let Some(strip) = strips.next() else { break };
        let upcoming: &[[u8; 64]] = bytemuck::cast_slice(strips.peek().copied().unwrap_or_default());
        let mut upcoming = upcoming.chunks(upcoming.len().div_ceil(rows.scales.len()).clamp(1, 64));
        let tiles = rows.blocks.chunks_exact(depth).zip(&rows.scales);
        for ((tile, row_scales), outputs) in tiles.zip(outputs.chunks_mut(TILE_ROWS * width)) {
            for line in upcoming.next().unwrap_or_default() {
                prefetch(line);
            }
            let sums = sum_tile(simd, tile, strip, scales);
            for row in 0..TILE_ROWS {
                let Some(outputs) = outputs.get_mut(row * width..(row + 1) * width) else { break };
                let outputs = &mut outputs[index * panels * PANEL..][..panels * PANEL];
                finish_row::<S, F>(simd, sums[row], row_scales[row], scales, outputs);
            }
        }
    }
}

/// The panel of a strip, and the place in it, at which a tile's vector starts.
#[inline(always)]
fn locate<S: Simd>(vector: usize) -> (usize, usize) {
    (vector * S::LANES / PANEL, vector * S::LANES % PANEL)
}

/// The exact dot product of each row of a tile with each column of a strip.
#[inline(always)]
#[allow(
    clippy::needless_range_loop,
    reason = "only indexed loops over constants are sure to stay in registers"
)]
fn sum_tile<S: Simd>(
    simd: S,
    tile: &[TileBlock],
    strip: &[PanelBlock],
    scales: &[PanelScales],
) -> [[S::Words; WIDEST_TILE]; TILE_ROWS] {
    let zeros = [simd.splat_word(0); WIDEST_TILE];
    let mut start = zeros;
    if !S::NARROW_SUMS {
        for vector in 0..S::TILE_VECTORS {
            let (panel, at) = locate::<S>(vector);
            start[vector] = simd.load_words(&scales[panel].wide_start[at..]);
        }
    }
    let mut totals = [start; TILE_ROWS];
    for (block, rows) in tile.iter().enumerate() {
        let mut blocks = [&strip[block]; WIDEST_TILE];
        for vector in 0..S::TILE_VECTORS {
            let (panel, at) = locate::<S>(vector);
            blocks[vector] = &strip[panel * tile.len() + block];
            start[vector] = simd.load_words(&blocks[vector].narrow_start[at..]);
        }
        let mut sums = if S::NARROW_SUMS { [start; TILE_ROWS] } else { totals };
        for word in 0..WORDS {
            let mut weights = zeros;
            for vector in 0..S::TILE_VECTORS {
                weights[vector] = simd.load_words(&blocks[vector].words[word][locate::<S>(vector).1..]);
            }
            for row in 0..TILE_ROWS {
                let inputs = simd.splat_word(rows[row][word]);
                for vector in 0..S::TILE_VECTORS {
                    sums[row][vector] = simd.dot_bytes(sums[row][vector], inputs, weights[vector]);
                }
            }
        }
        for row in 0..TILE_ROWS {
            for vector in 0..S::TILE_VECTORS {
                let (total, sum) = (totals[row][vector], sums[row][vector]);
                totals[row][vector] =
                    if S::NARROW_SUMS { simd.add_words(total, simd.add_halves(sum)) } else { sum };
            }
        }
    }
    totals
}

#[inline(always)]
#[allow(
    clippy::needless_range_loop,
    reason = "only indexed loops over constants are sure to stay in registers"
)]
fn finish_row<S: Simd, F: Finish>(
    simd: S,
    sums: [S::Words; WIDEST_TILE],
    row_scale: f32,
    scales: &[PanelScales],
    outputs: &mut [f32],
) {
    for vector in 0..S::TILE_VECTORS {
        let (panel, at) = locate::<S>(vector);
        let scale = simd.mul(simd.splat(row_scale), simd.load(&scales[panel].scale[at..]));
        let output = simd.mul_add(simd.to_floats(sums[vector]), scale, simd.load(&scales[panel].bias[at..]));
        let place = &mut outputs[vector * S::LANES..];
        let finished = F::apply(simd, output, place);
        simd.store(place, finished);
    }
}
