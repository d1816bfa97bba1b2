//! The choice between the two ways to run a model.

use crate::{
    EncoderError,
    folder::ModelFolder,
    int8::{self, Int8Model},
    kernel::Kernel,
    plain::PlainModel,
    tokenizer::Tokenizer,
};

/// Turns tokens into a vector for each of them.
pub(crate) enum Engine {
    Int8(Int8Model),
    Plain(PlainModel),
}

impl Engine {
    pub fn load(folder: &ModelFolder, tokenizer: &Tokenizer, kernel: Kernel) -> Result<Self, EncoderError> {
        match &folder.graph {
            // tract has kernels of its own for the CPUs on which ours is only portable code.
            Some(graph) if !folder.is_default || matches!(kernel, Kernel::Portable) => {
                PlainModel::load(graph).map(Self::Plain)
            }
            _ => Int8Model::load(folder, tokenizer, kernel).map(Self::Int8),
        }
    }

    pub fn dimensions(&self) -> usize {
        match self {
            Self::Int8(_) => int8::HIDDEN,
            Self::Plain(model) => model.dimensions(),
        }
    }

    /// Calls `each` with the index of every text, and a row for each of its tokens.
    pub fn token_states(
        &self,
        texts: &[Vec<u32>],
        mut each: impl FnMut(usize, &[f32]),
    ) -> Result<(), EncoderError> {
        match self {
            Self::Int8(model) => model.token_states(texts, each),
            Self::Plain(model) => {
                for (index, tokens) in texts.iter().enumerate() {
                    each(index, &model.token_states(tokens)?);
                }
            }
        }
        Ok(())
    }
}
