//! Which candidates have the same headline.

use foldhash::HashMap;
use shortlist_domain::words::fold;

/// A pool's distinct headlines, whatever their case, accents and punctuation. Places are given, labels are kept and
/// splits are made by these, so that a repeated row neither crowds others out nor leaks into a test.
#[derive(Debug)]
pub(crate) struct Headlines {
    /// For each distinct headline, the first candidate who has it.
    pub firsts: Vec<usize>,
    /// For each candidate, their distinct headline.
    pub each: Vec<usize>,
}

impl Headlines {
    pub fn new(texts: &[&str]) -> Self {
        let (mut firsts, mut known) = (Vec::new(), HashMap::default());
        let each = texts.iter().enumerate().map(|(candidate, text)| {
            *known.entry(fold(text)).or_insert_with(|| {
                firsts.push(candidate);
                firsts.len() - 1
            })
        });
        Self { each: each.collect(), firsts }
    }

    /// From a value for each distinct headline to one for each candidate.
    pub fn spread<T: Copy>(&self, values: &[T]) -> Vec<T> {
        self.each.iter().map(|&headline| values[headline]).collect()
    }

    /// From a value for each candidate to one for each distinct headline.
    pub fn gather<T: Copy>(&self, values: &[T]) -> Vec<T> {
        self.firsts.iter().map(|&candidate| values[candidate]).collect()
    }
}

/// The indices of `scores`, highest first. Ties keep their order.
pub(crate) fn best_first(scores: &[f32]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..scores.len()).collect();
    order.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
    order
}

/// For each score, one more than the number that are higher.
pub(crate) fn places(scores: &[f32]) -> Vec<u32> {
    let (mut places, mut next) = (vec![0; scores.len()], 1);
    for tied in best_first(scores).chunk_by(|&a, &b| scores[a] == scores[b]) {
        tied.iter().for_each(|&at| places[at] = next);
        next += tied.len() as u32;
    }
    places
}

/// `scores`, moved and scaled so that the least is 0 and the greatest 1.
pub(crate) fn stretched(scores: &[f32]) -> Vec<f32> {
    let least = scores.iter().copied().fold(f32::INFINITY, f32::min);
    let range = scores.iter().map(|score| score - least).fold(f32::MIN_POSITIVE, f32::max);
    scores.iter().map(|score| (score - least) / range).collect()
}
