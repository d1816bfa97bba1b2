//! Text to token ids.

use std::path::Path;

use tokenizers::{EncodeOptions, Override, TruncationParams};

use crate::EncoderError;

/// A text is embedded from this many tokens at most, the model's start and end marks among them.
pub const MAX_TOKENS: usize = 128;

/// The model's tokenizer, with our own limit and no padding, whatever its file asks for.
pub(crate) struct Tokenizer {
    inner: tokenizers::Tokenizer,
    options: EncodeOptions,
}

impl Tokenizer {
    pub fn from_file(path: &Path) -> Result<Self, EncoderError> {
        let inner = tokenizers::from_file(path).map_err(|error| EncoderError::unusable(path, error))?;
        let mut options = EncodeOptions::default();
        options.padding = Override::Off;
        options.truncation = TruncationParams::new(MAX_TOKENS).into();
        Ok(Self { inner, options })
    }

    pub fn tokens(&self, text: &str) -> Result<Vec<u32>, EncoderError> {
        let encodings = self.inner.encode(text, &self.options).wait().map_err(EncoderError::failed)?;
        Ok(encodings.iter().flat_map(|encoding| encoding.ids()).copied().collect())
    }
}
