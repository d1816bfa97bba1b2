//! TF-IDF, as scikit-learn's `TfidfVectorizer` has it by default: raw counts and smoothed inverse frequencies.

use std::sync::Arc;

use crate::{BagOfWords, Corpus, bag::WordSpace};

/// Each word is an axis of its own, as long as its inverse document frequency.
struct InverseFrequencies(Vec<f32>);

/// TF-IDF, fitted on the headlines of `corpus`. A keyword that no headline holds does not count.
pub fn tfidf(corpus: Arc<Corpus>) -> BagOfWords {
    let mut holders = vec![0_u32; corpus.vocabulary().len()];
    for (word, _) in corpus.headlines().flat_map(counts) {
        holders[word] += 1;
    }
    let headlines = corpus.headlines().len() as f32;
    let weight = |holders| match holders {
        0 => 0.0,
        _ => ((1.0 + headlines) / (1.0 + holders as f32)).ln() + 1.0,
    };
    BagOfWords::new(corpus, InverseFrequencies(holders.into_iter().map(weight).collect()))
}

fn counts(sorted: &[u32]) -> impl Iterator<Item = (usize, f32)> {
    sorted.chunk_by(u32::eq).map(|run| (run[0] as usize, run.len() as f32))
}

impl WordSpace for InverseFrequencies {
    fn length(&self, words: &[u32]) -> f32 {
        counts(words).map(|(word, count)| (count * self.0[word]).powi(2)).sum::<f32>().sqrt()
    }

    fn products(&self, words: &[u32]) -> Vec<f32> {
        let mut products = vec![0.0; self.0.len()];
        for (word, count) in counts(words) {
            products[word] = count * self.0[word].powi(2);
        }
        products
    }
}
