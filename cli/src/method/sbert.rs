//! The plain cosine of whole headlines' sentence vectors.

use std::collections::HashMap;

use shortlist_domain::Fit;
use shortlist_encoder::Encoder;
use shortlist_rank::{Method, Query};

use crate::progress;

/// The headlines whose vectors are held at once.
const BLOCK: usize = 32_768;

/// For each keyword phrase, its cosine to each headline.
pub struct Sbert(HashMap<String, Vec<f32>>);

impl Sbert {
    /// Embeds the headlines as they are, which a reading does not: it holds only the parts that name work.
    pub fn new(encoder: &Encoder, headlines: &[&str], phrases: &[&str]) -> anyhow::Result<Self> {
        let keywords = encoder.embed(phrases, &|_| ())?;
        let mut distinct = headlines.to_vec();
        distinct.sort_unstable();
        distinct.dedup();
        let bar = progress::bar("Embedding whole headlines", distinct.len());
        let mut cosines = vec![Vec::new(); phrases.len()];
        for block in distinct.chunks(BLOCK) {
            let vectors = encoder.embed(block, &|finished| bar.inc(finished as u64))?;
            for (cosines, keyword) in cosines.iter_mut().zip(keywords.rows()) {
                cosines.extend(
                    vectors.rows().map(|row| row.iter().zip(keyword).map(|(a, b)| a * b).sum::<f32>()),
                );
            }
        }
        let places: Vec<usize> =
            headlines.iter().map(|headline| distinct.partition_point(|other| other < headline)).collect();
        let spread = cosines.iter().map(|cosines| places.iter().map(|&place| cosines[place]).collect());
        Ok(Self(phrases.iter().map(|&phrase| phrase.to_owned()).zip(spread).collect()))
    }
}

impl Method for Sbert {
    fn scores(&self, query: &Query) -> Vec<Fit> {
        let cosines: Vec<_> = query.keywords.texts.iter().map(|&phrase| &self.0[phrase]).collect();
        let best = |headline| cosines.iter().map(|cosines| cosines[headline]).fold(0.0, f32::max).into();
        (0..query.headlines.texts.len()).map(best).collect()
    }
}
