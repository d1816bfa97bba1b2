//! The cosine of two texts, each the sum of its words' vectors.

use std::sync::Arc;

use rayon::prelude::*;
use shortlist_domain::Fit;
use shortlist_rank::{Method, Query};

use crate::Corpus;

/// A vector for each word of a corpus.
pub(crate) trait WordSpace: Send + Sync {
    /// The length of the sum of these sorted words' vectors.
    fn length(&self, words: &[u32]) -> f32;

    /// For every word of the corpus, its dot product with the sum of these words' vectors.
    fn products(&self, words: &[u32]) -> Vec<f32>;
}

/// A method that scores a headline by its words alone: TF-IDF, or the mean of word vectors.
///
/// It keeps one length for each headline and no vector, so a million headlines take a few megabytes.
pub struct BagOfWords {
    corpus: Arc<Corpus>,
    space: Box<dyn WordSpace>,
    lengths: Vec<f32>,
}

impl BagOfWords {
    pub(crate) fn new(corpus: Arc<Corpus>, space: impl WordSpace + 'static) -> Self {
        let headlines = (0..corpus.headlines().len()).into_par_iter();
        let lengths = headlines.map(|at| space.length(corpus.headline(at))).collect();
        Self { corpus, space: Box::new(space), lengths }
    }

    /// Whether it knows any word of `phrase`. If not, every headline scores 0 against it.
    pub fn knows(&self, phrase: &str) -> bool {
        self.space.length(&self.corpus.phrase(phrase)) > 0.0
    }
}

impl Method for BagOfWords {
    fn scores(&self, query: &Query) -> Vec<Fit> {
        let mut best = vec![0.0_f32; self.lengths.len()];
        for phrase in query.keywords.texts {
            let words = self.corpus.phrase(phrase);
            let (phrase_length, products) = (self.space.length(&words), self.space.products(&words));
            for ((best, headline), length) in best.iter_mut().zip(self.corpus.headlines()).zip(&self.lengths)
            {
                let product: f32 = headline.iter().map(|&word| products[word as usize]).sum();
                if length * phrase_length > 0.0 {
                    *best = best.max(product / (length * phrase_length));
                }
            }
        }
        best.into_iter().map(Fit::from).collect()
    }
}
