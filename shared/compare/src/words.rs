//! The preprocessor that the word-based methods share.

use foldhash::HashMap;
use shortlist_domain::words::{fold, is_stop_word};

/// The words of `text` in lower case, without accents, punctuation or stop words. Nothing is lemmatised.
pub fn preprocess(text: &str) -> Vec<String> {
    content_words(&fold(text)).map(str::to_owned).collect()
}

fn content_words(folded: &str) -> impl Iterator<Item = &str> {
    folded.split_ascii_whitespace().filter(|word| !is_stop_word(word))
}

/// A pool's headlines as numbered words.
#[derive(Debug, Default)]
pub struct Corpus {
    vocabulary: HashMap<String, u32>,
    words: Vec<u32>,
    ends: Vec<usize>,
}

impl Corpus {
    /// Preprocesses `headlines`. The words of `phrases` get a number too, so that their vectors are read.
    pub fn new(headlines: &[&str], phrases: &[&str]) -> Self {
        let mut corpus = Self::default();
        for headline in headlines {
            let start = corpus.words.len();
            for word in content_words(&fold(headline)) {
                let number = corpus.number(word);
                corpus.words.push(number);
            }
            corpus.words[start..].sort_unstable();
            corpus.ends.push(corpus.words.len());
        }
        for word in phrases.iter().flat_map(|phrase| preprocess(phrase)) {
            corpus.number(&word);
        }
        corpus
    }

    fn number(&mut self, word: &str) -> u32 {
        let next = self.vocabulary.len() as u32;
        self.find(word).unwrap_or_else(|| *self.vocabulary.entry(word.to_owned()).or_insert(next))
    }

    pub(crate) fn find(&self, word: &str) -> Option<u32> {
        self.vocabulary.get(word).copied()
    }

    /// Each word, with its number, in no order.
    pub(crate) fn vocabulary(&self) -> impl ExactSizeIterator<Item = (&str, u32)> {
        self.vocabulary.iter().map(|(word, &number)| (word.as_str(), number))
    }

    /// The words of one headline, sorted, with repeats.
    pub(crate) fn headline(&self, at: usize) -> &[u32] {
        &self.words[at.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[at]]
    }

    pub(crate) fn headlines(&self) -> impl ExactSizeIterator<Item = &[u32]> {
        (0..self.ends.len()).map(|at| self.headline(at))
    }

    /// The known words of a phrase, sorted, with repeats.
    pub(crate) fn phrase(&self, phrase: &str) -> Vec<u32> {
        let mut words: Vec<u32> = content_words(&fold(phrase)).filter_map(|word| self.find(word)).collect();
        words.sort_unstable();
        words
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn case_punctuation_and_stop_words_go_and_endings_stay() {
        assert_eq!(
            preprocess("Head of IT, at the Café (C++) Systems!"),
            ["head", "it", "cafe", "c++", "systems"]
        );
    }
}
