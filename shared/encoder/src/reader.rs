//! From texts to what ranking needs of them.

#[cfg(test)]
mod tests;

use std::sync::{
    OnceLock,
    atomic::{AtomicUsize, Ordering},
};

use foldhash::HashMap;
use rayon::prelude::*;
use shortlist_domain::{
    Part, Qualifiers, Reading,
    headline::{self, Piece},
    lexicon,
};

use crate::{
    Encoder, EncoderError,
    occupations::{Found, Index, OCCUPATION},
};

/// Raise it when the same text would get another reading: a change to the word lists, the splitting or the look-up.
const WAY_OF_READING: u32 = 2;
/// How many headlines are read at once. It bounds the memory for their full-size vectors.
const BATCH: usize = 16_384;
/// A text this far from every known title is taken at its word alone, and one this near is read through them.
const UNKNOWN_TO_KNOWN: (f32, f32) = (0.68, 0.85);
/// What it adds to a text's nearness that the taxonomies know its words in their order.
const KNOWN_WORDS: f32 = 0.15;

/// Reads headlines and keywords. A reading depends on its text alone.
pub struct Reader {
    encoder: Encoder,
    id: String,
    index: Option<Index<'static>>,
    /// Without the index: the model's mean vector for job titles.
    centre: OnceLock<Vec<f32>>,
}

impl Reader {
    /// A reader that embeds with `encoder`.
    pub fn new(encoder: Encoder) -> Self {
        let index = Index::shipped();
        let id = format!("{}+{WAY_OF_READING}.{:08x}", encoder.id(), index.version);
        Self { id, index: encoder.is_default().then_some(index), encoder, centre: OnceLock::new() }
    }

    /// Names the model and the way of reading. Readings are comparable only under one id.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// Whether texts are read through the index of occupations, which applies to the default model only.
    pub fn knows_occupations(&self) -> bool {
        self.index.is_some()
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
        let mut readings = Vec::with_capacity(headlines.len());
        for batch in headlines.chunks(BATCH) {
            let pieces: Vec<_> = batch.par_iter().map(|text| headline::pieces(text)).collect();
            readings.extend(self.read(&pieces, progress)?);
        }
        Ok(readings)
    }

    /// A reading of each keyword phrase. A phrase is not cut up: all of it is one job.
    pub fn read_keywords(&self, phrases: &[&str]) -> Result<Vec<Reading>, EncoderError> {
        self.read(&phrases.iter().map(|text| vec![headline::phrase(text)]).collect::<Vec<_>>(), &|_| ())
    }

    fn read(
        &self,
        texts: &[Vec<Piece>],
        progress: &(dyn Fn(usize) + Sync),
    ) -> Result<Vec<Reading>, EncoderError> {
        // Headlines that differ share many pieces.
        let (mut places, mut distinct) = (HashMap::default(), Vec::new());
        for piece in texts.iter().flatten() {
            places.entry(piece.text.as_str()).or_insert_with(|| {
                distinct.push(piece.text.as_str());
                distinct.len() - 1
            });
        }
        let embedded = AtomicUsize::new(0);
        let in_texts = |pieces: usize| (pieces * texts.len()).checked_div(distinct.len()).unwrap_or(0);
        let found = self.look_up(&distinct, &|more| {
            let before = embedded.fetch_add(more, Ordering::Relaxed);
            progress(in_texts(before + more) - in_texts(before));
        })?;
        progress(texts.len() - in_texts(distinct.len()));
        let nothing = self.nothing();
        let reading = |pieces: &Vec<Piece>| {
            let parts: Vec<_> =
                pieces.iter().map(|piece| self.part(piece, &found[places[piece.text.as_str()]])).collect();
            if parts.is_empty() { nothing.clone() } else { Reading::new(&parts) }
        };
        Ok(texts.par_iter().map(reading).collect())
    }

    fn look_up(&self, texts: &[&str], progress: &(dyn Fn(usize) + Sync)) -> Result<Vec<Found>, EncoderError> {
        let vectors = self.encoder.embed(texts, progress)?;
        let rows = vectors.as_slice().par_chunks_exact(vectors.dimensions());
        if let Some(index) = &self.index {
            return Ok(rows.map(|vector| index.look_up(vector)).collect());
        }
        let centre = self.centre()?;
        let centred = |vector: &[f32]| {
            let centred: Vec<_> = vector.iter().zip(centre).map(|(x, mean)| x - mean).collect();
            Found { vector: Part::quantise(&centred).collect(), nearness: 0.0, occupation: 0 }
        };
        Ok(rows.map(centred).collect())
    }

    /// Models differ in how alike they find any two titles: 0.2 for one, 0.8 for another. About this centre it is 0 for
    /// all, which is what the fit is calibrated for.
    fn centre(&self) -> Result<&[f32], EncoderError> {
        if let Some(centre) = self.centre.get() {
            return Ok(centre);
        }
        let titles: Vec<_> = (0..).step_by(32).map_while(lexicon::occupation).collect();
        let mut centre = vec![0.0; self.encoder.dimensions()];
        for vector in self.encoder.embed(&titles, &|_| ())?.rows() {
            centre.iter_mut().zip(vector).for_each(|(mean, x)| *mean += x / titles.len() as f32);
        }
        Ok(self.centre.get_or_init(|| centre))
    }

    fn part<'a>(&self, piece: &Piece, found: &'a Found) -> Part<'a> {
        let (unknown, known) = UNKNOWN_TO_KNOWN;
        let nearness = found.nearness + if piece.known { KNOWN_WORDS } else { 0.0 };
        let familiarity = ((nearness - unknown) / (known - unknown)).clamp(0.0, 1.0);
        Part {
            span: piece.span.clone(),
            weight: piece.weight,
            familiarity,
            qualifiers: piece.qualifiers,
            occupation: (familiarity > 0.25).then_some(found.occupation),
            occupation_dimensions: if self.index.is_some() { OCCUPATION as u8 } else { 0 },
            vector: &found.vector,
        }
    }

    /// The reading of a text that says nothing about work.
    fn nothing(&self) -> Reading {
        let dimensions = if self.index.is_some() { Found::DIMENSIONS } else { self.encoder.dimensions() };
        let piece = Piece {
            text: String::new(),
            span: 0..0,
            weight: 0.0,
            qualifiers: Qualifiers::default(),
            known: false,
        };
        Reading::new(&[
            self.part(&piece, &Found { vector: vec![0; dimensions], nearness: 0.0, occupation: 0 })
        ])
    }
}
