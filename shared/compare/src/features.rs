//! What LambdaMART knows of a headline.
//!
//! A few dozen labels cannot teach trees hundreds of dimensions, so the features are evidence: what each method
//! makes of the headline, and how like the labelled ones it is.

use ndarray::{Array2, ArrayView1, Axis, concatenate};
use rayon::prelude::*;
use shortlist_domain::{Fit, Reading};
use shortlist_rank::{Method, Model, Query};

use crate::{Example, Scorecard, labels::thinned};

/// The most labelled headlines that each one is compared with.
const MOST_COMPARED: usize = 256;
/// How fast a neighbour's weight falls with its cosine.
const TEMPERATURE: f32 = 0.1;
/// The rows that are compared at once.
const BLOCK: usize = 512;

/// The features that need no label: one named column each, with a value for each candidate.
pub(crate) struct Opinions(Vec<(&'static str, Vec<f32>)>);

impl Opinions {
    /// The default ranker's log-odds before any decision come first, since the trees start from them.
    pub fn new(model: &Model, query: &Query, card: &Scorecard) -> Self {
        let log_odds = |fit: Fit| (fit.get().max(1e-12) / (1.0 - fit.get()).max(1e-7)).ln();
        let prior = model.scores(&Query { decided: &[], ..*query }).into_iter().map(log_odds).collect();
        let length = |text: &&str| text.split_whitespace().count() as f32;
        let mut columns = vec![("default ranker", prior)];
        columns.extend(card.methods.iter().map(|method| (method.name, method.scores.clone())));
        columns.push(("headline length", query.headlines.texts.iter().map(length).collect()));
        Self(columns)
    }

    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        self.0.iter().map(|(name, _)| *name)
    }

    pub fn rows(&self, candidates: &[usize]) -> Array2<f32> {
        Array2::from_shape_fn((candidates.len(), self.0.len()), |(row, column)| {
            self.0[column].1[candidates[row]]
        })
    }

    /// [`Self::rows`], and then those of `likeness`.
    pub fn rows_with(&self, likeness: &Likeness, candidates: &[usize]) -> Array2<f32> {
        let sides = [self.rows(candidates), likeness.rows(candidates)];
        concatenate![Axis(1), sides[0], sides[1]]
    }
}

/// One row for each reading's vector.
pub(crate) fn vectors<'a>(readings: impl ExactSizeIterator<Item = &'a Reading>) -> Array2<f32> {
    let rows = readings.len();
    let numbers: Vec<f32> = readings.flat_map(Reading::vector).collect();
    Array2::from_shape_vec((rows, numbers.len() / rows.max(1)), numbers).expect("readings are of one reader")
}

/// The features that compare a headline with the labelled ones, never with itself.
pub(crate) struct Likeness<'a> {
    readings: &'a [&'a Reading],
    /// Each one's candidate, and how far its relevance is above the mean. The keywords are among them, as the best,
    /// so that a lone star has something to be like.
    known: Vec<(Option<usize>, f32)>,
    vectors: Array2<f32>,
}

impl<'a> Likeness<'a> {
    pub const NAMES: [&'static str; 3] = ["nearest labels", "likeness to the better", "better less worse"];

    pub fn new(query: &Query<'a>, taught: &[Example]) -> Self {
        let mut taught = taught.to_vec();
        taught.sort_by(|a, b| b.relevance.total_cmp(&a.relevance));
        let taught = thinned(&taught, MOST_COMPARED);
        let mean = taught.iter().map(|example| example.relevance).sum::<f32>() / taught.len() as f32;
        let best = taught.first().map_or(0.0, |example| example.relevance - mean);
        let (readings, keywords) = (query.headlines.readings, query.keywords.readings);
        let labelled = taught.iter().map(|example| {
            ((Some(example.candidate), example.relevance - mean), readings[example.candidate])
        });
        let (known, compared): (_, Vec<_>) =
            labelled.chain(keywords.iter().map(|&keyword| ((None, best), keyword))).unzip();
        Self { readings, known, vectors: vectors(compared.into_iter()) }
    }

    fn rows(&self, candidates: &[usize]) -> Array2<f32> {
        let block = |candidates: &[usize]| {
            let cosines = vectors(candidates.iter().map(|&at| self.readings[at])).dot(&self.vectors.t());
            let rows = candidates.iter().zip(cosines.rows());
            rows.map(|(&candidate, cosines)| self.row(candidate, cosines)).collect::<Vec<_>>()
        };
        candidates.par_chunks(BLOCK).flat_map_iter(block).collect::<Vec<_>>().into()
    }

    fn row(&self, candidate: usize, cosines: ArrayView1<f32>) -> [f32; 3] {
        // Each is a weighted sum and its weights.
        let mut sums = [(0.0, f32::MIN_POSITIVE); 3];
        for (&(_, lead), &cosine) in
            self.known.iter().zip(cosines).filter(|((other, _), _)| *other != Some(candidate))
        {
            let terms =
                [(lead, (cosine / TEMPERATURE).exp()), (cosine, lead.max(0.0)), (cosine, (-lead).max(0.0))];
            for (sum, (value, weight)) in sums.iter_mut().zip(terms) {
                *sum = (sum.0 + value * weight, sum.1 + weight);
            }
        }
        let [nearest, better, worse] = sums.map(|(sum, weights)| sum / weights);
        [nearest, better, better - worse]
    }
}
