//! What the learners are taught.

use std::fmt;

use rand::{SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;
use serde::Serialize;
use shortlist_domain::Decided;

use crate::{
    Example, Grades, Scorecard,
    headlines::{Headlines, best_first, places},
    table::differ,
};

/// The most labelled headlines that are learned from.
const MOST_LABELS: usize = 2000;
/// The most headlines that are labelled by their golf rank.
const MOST_IMITATED: usize = 500;
/// How many undecided headlines are taken as unwanted, so that stars teach with no rejection.
const PRESUMED: usize = 32;
/// The best undecided by golf are too likely to be wanted for that: so many, or the better half.
const SPARED: usize = 50;

/// Where the labels come from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case", tag = "from")]
pub enum LabelSource {
    /// Stars, against rejections and a sample of the undecided.
    Decisions {
        /// Distinct headlines with a star.
        stars: usize,
        /// Distinct headlines with only rejections.
        rejections: usize,
        /// Undecided headlines that are taken as unwanted.
        presumed: usize,
    },
    /// A column of graded relevance.
    Grades {
        /// Its header.
        column: String,
    },
    /// A column of ranks.
    Ranks {
        /// Its header.
        column: String,
    },
    /// The ensemble's own order, with anyone who was rejected last.
    Golf,
}

impl LabelSource {
    /// Whether the learners only imitate the ensemble, so that their scores say nothing about true relevance.
    pub fn imitates(&self) -> bool {
        *self == Self::Golf
    }
}

/// A sentence that says what taught the learners.
impl fmt::Display for LabelSource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Decisions { stars, rejections, presumed } => write!(
                f,
                "Learned from decisions on distinct headlines: {stars} starred, {rejections} rejected, and {presumed} undecided taken as unwanted."
            ),
            Self::Grades { column } => write!(f, "Learned from the grades in \"{column}\"."),
            Self::Ranks { column } => write!(f, "Learned from the ranks in \"{column}\"."),
            Self::Golf => f.write_str(
                "With no stars, grades or ranks, the labels are the golf ranks: a learner only imitates the ensemble.",
            ),
        }
    }
}

/// One role's labelled headlines, each once, best first.
#[derive(Clone, Debug)]
pub(crate) struct Labels {
    pub source: LabelSource,
    pub examples: Vec<Example>,
}

impl Labels {
    /// The column if there is one, or else the decisions if there is a star, or else the golf ranks.
    pub fn new(
        grades: Option<&Grades>,
        decided: &[Decided],
        card: &Scorecard,
        headlines: &Headlines,
    ) -> Self {
        let verdicts = decided
            .iter()
            .filter_map(|decided| Some((decided.candidate as usize, f32::from(decided.verdict.wanted?))));
        let verdicts = mean_by_headline(verdicts, headlines);
        let (source, relevances, most) = match grades {
            Some(grades) => (grades.source().clone(), grades.relevances(headlines), MOST_LABELS),
            None if verdicts.iter().flatten().any(|&verdict| verdict > 0.0) => {
                let (source, relevances) = with_presumed(verdicts, &headlines.gather(&card.golf.scores));
                (source, relevances, MOST_LABELS)
            }
            None => {
                let scores = headlines.gather(&card.golf.scores).into_iter().zip(verdicts);
                let scores: Vec<f32> = scores.map(|(score, rejected)| rejected.unwrap_or(score)).collect();
                (LabelSource::Golf, by_place(&scores).into_iter().map(Some).collect(), MOST_IMITATED)
            }
        };
        let example = |(&candidate, relevance): (&usize, Option<f32>)| {
            Some(Example { role: 0, candidate, relevance: relevance? })
        };
        let mut examples = shuffled(headlines.firsts.iter().zip(relevances).filter_map(example).collect());
        examples.sort_by(|a, b| b.relevance.total_cmp(&a.relevance));
        Self { source, examples: thinned(&examples, most) }
    }

    /// Three fifths for training, and a fifth each for validation and test, each with its share of every grade.
    pub fn split(&self) -> [Vec<Example>; 3] {
        const TURNS: [usize; 5] = [0, 2, 0, 1, 0];
        let mut parts = [(); 3].map(|()| Vec::new());
        for (&example, &part) in self.examples.iter().zip(TURNS.iter().cycle()) {
            parts[part].push(example);
        }
        if differ(&parts[0]) {
            parts.map(shuffled)
        } else {
            [shuffled(self.examples.clone()), Vec::new(), Vec::new()]
        }
    }
}

/// Tied scores keep the order of their rows, so that order must say nothing about the labels.
pub(crate) fn shuffled(mut examples: Vec<Example>) -> Vec<Example> {
    examples.shuffle(&mut ChaCha8Rng::seed_from_u64(0));
    examples
}

/// For each distinct headline, the mean of its candidates' values, if they have any.
pub(crate) fn mean_by_headline(
    values: impl Iterator<Item = (usize, f32)>,
    headlines: &Headlines,
) -> Vec<Option<f32>> {
    let mut sums = vec![(0.0, 0_u32); headlines.firsts.len()];
    for (candidate, value) in values {
        let (sum, count) = &mut sums[headlines.each[candidate]];
        (*sum, *count) = (*sum + f64::from(value), *count + 1);
    }
    sums.into_iter().map(|(sum, count)| (count > 0).then(|| (sum / f64::from(count)) as f32)).collect()
}

/// Relevance from order alone: 1 for first place and 0 for last, falling with the logarithm of the place, since
/// first against tenth matters as much as tenth against hundredth.
pub(crate) fn by_place(scores: &[f32]) -> Vec<f32> {
    let places = places(scores);
    let last = places.iter().copied().fold(2, u32::max) as f32;
    places.into_iter().map(|place| 1.0 - (place as f32).log(last)).collect()
}

fn with_presumed(mut verdicts: Vec<Option<f32>>, golf: &[f32]) -> (LabelSource, Vec<Option<f32>>) {
    let stars = verdicts.iter().flatten().filter(|&&verdict| verdict > 0.0).count();
    let rejections = verdicts.iter().flatten().count() - stars;
    let mut undecided = best_first(golf);
    undecided.retain(|&headline| verdicts[headline].is_none());
    let unlikely = thinned(&undecided[SPARED.min(undecided.len() / 2)..], PRESUMED);
    unlikely.iter().for_each(|&headline| verdicts[headline] = Some(0.0));
    (LabelSource::Decisions { stars, rejections, presumed: unlikely.len() }, verdicts)
}

/// At most `most` of `items`, with the first and the last, in steps that widen from the first on.
pub(crate) fn thinned<T: Copy>(items: &[T], most: usize) -> Vec<T> {
    if items.len() <= most {
        return items.to_vec();
    }
    let left_out = (items.len() - most) as f64;
    (0..most).map(|at| items[at + (left_out * (at as f64 / (most - 1) as f64).powi(3)) as usize]).collect()
}
