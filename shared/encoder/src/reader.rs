//! From texts to what ranking needs of them.

use shortlist_domain::Reading;

use crate::{Encoder, EncoderError};

/// Reads headlines and keywords. A reading depends on its text alone.
pub struct Reader {
    encoder: Encoder,
    id: String,
}

impl Reader {
    /// A reader that embeds with `encoder`.
    pub fn new(encoder: Encoder) -> Self {
        Self { id: format!("{}+0", encoder.id()), encoder }
    }

    /// Names the model and the way of reading. Readings are comparable only under one id.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// Whether texts are read through the index of occupations, which applies to the default model only.
    pub fn knows_occupations(&self) -> bool {
        self.encoder.is_default()
    }

    /// The encoder that it reads with.
    pub fn encoder(&self) -> &Encoder {
        &self.encoder
    }

    /// A reading of each headline. `progress` is told how many more are finished.
    pub fn read_headlines(
        &self,
        headlines: &[&str],
        progress: &(dyn Fn(usize) + Sync),
    ) -> Result<Vec<Reading>, EncoderError> {
        Ok(self.encoder.embed(headlines, progress)?.rows().map(Reading::plain).collect())
    }

    /// A reading of each keyword phrase.
    pub fn read_keywords(&self, phrases: &[&str]) -> Result<Vec<Reading>, EncoderError> {
        self.read_headlines(phrases, &|_| ())
    }
}
