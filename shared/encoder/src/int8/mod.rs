//! all-MiniLM-L6-v2 in 8-bit integers: the fast path.
//!
//! The tokens of many texts are packed into one matrix, a row each, with no padding. Attention stays inside each
//! text and every other step works on one row at a time, so a text's vector does not depend on its neighbours.
//!
//! The hot loops are written once, for any [`Simd`](crate::kernel::Simd). They use plain `for` loops and
//! `#[inline(always)]`, because a closure or function that is not inlined is compiled without the CPU's features.

mod attention;
mod calibration;
mod dense;
mod forward;
mod multiply;
mod normalise;
mod prepare;
mod quantise;
#[cfg(test)]
mod tests;
mod weights;

pub(crate) use weights::FILE;
use weights::Weights;

use crate::{EncoderError, digest, folder::ModelFolder, kernel::Kernel, tokenizer::Tokenizer};
use forward::{Forward, Scratch};

/// The length of a token's vector.
pub(crate) const HIDDEN: usize = 384;
const INTERMEDIATE: usize = 1536;
const LAYERS: usize = 6;
const HEADS: usize = 12;
const VOCABULARY: usize = 30_522;

/// More tokens at once would push a batch out of the L2 cache; fewer would read the weights more often.
const TOKENS_IN_A_BATCH: usize = 192;

/// The default model's 8-bit weights, and a kernel to run them on.
pub(crate) struct Int8Model {
    weights: Weights,
    kernel: Kernel,
}

impl Int8Model {
    /// Maps the weights that `folder` keeps. If there are none, or they are damaged, they are made from its graph.
    pub fn load(folder: &ModelFolder, tokenizer: &Tokenizer, kernel: Kernel) -> Result<Self, EncoderError> {
        let path = folder.path.join(FILE);
        let weights = Weights::open(&path).or_else(|error| {
            let weights = prepare::from_graph(folder.graph.as_ref().ok_or(error)?, tokenizer, kernel)?;
            // In a read-only folder nothing is kept, and the next start prepares them again.
            let _ = digest::write_atomically(&path, weights.as_bytes());
            Ok(weights)
        })?;
        Ok(Self { weights, kernel })
    }

    /// The contents of [`FILE`].
    pub fn as_bytes(&self) -> &[u8] {
        self.weights.as_bytes()
    }

    /// Calls `each` with the index of every text, and a row for each of its tokens.
    pub fn token_states(&self, texts: &[Vec<u32>], mut each: impl FnMut(usize, &[f32])) {
        let mut index = 0;
        let mut scratch = Scratch::default();
        for batch in batches(texts) {
            let model = self.weights.model();
            let mut states = self.kernel.run(Forward { model, batch, scratch: &mut scratch, observer: None });
            for tokens in batch {
                let (own, rest) = states.split_at(tokens.len() * HIDDEN);
                each(index, own);
                index += 1;
                states = rest;
            }
        }
    }
}

/// Cuts `texts` into runs of whole texts that each fit a batch.
fn batches(mut texts: &[Vec<u32>]) -> impl Iterator<Item = &[Vec<u32>]> {
    const { assert!(crate::MAX_TOKENS <= TOKENS_IN_A_BATCH) };
    std::iter::from_fn(move || {
        let mut tokens = 0;
        let fitting = texts.iter().take_while(|text| {
            tokens += text.len();
            tokens <= TOKENS_IN_A_BATCH
        });
        texts.split_off(..fitting.count()).filter(|batch| !batch.is_empty())
    })
}
