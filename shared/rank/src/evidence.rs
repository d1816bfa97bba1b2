//! What a role's keywords and decisions say about one candidate, in numbers that mean the same for every role.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use shortlist_domain::{Decided, Reading};

use crate::{
    Model,
    likeness::{Keywords, with_simd},
    panel::Panel,
    prior::{Prior, Richness},
    summary::{EXAMPLES, Example, Member, summarise},
};

/// A longer log counts as this many decisions in the same proportions: the shared weights have seen no more.
pub(crate) const LONGEST_LOG: f32 = 100.0;
/// The fixed change in log-odds for being the same as a star, and as a rejection.
const PULL: (f32, f32) = (1.0, 0.5);
/// Candidates that a thread takes at once.
const SHARE: usize = 2048;

/// The inputs of the shared RankNet, or of any other learner, for one candidate.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Evidence {
    /// The log-odds that they are wanted, before any decision.
    pub prior: f32,
    /// In the order of [`Self::NAMES`]. Each lies roughly between -2 and 2.
    pub features: [f32; Self::FEATURES],
}

impl Evidence {
    /// How many features there are.
    pub const FEATURES: usize = 13;

    /// What each feature is.
    pub const NAMES: [&str; Self::FEATURES] = [
        "likeness to the keywords",
        "prior",
        "richness of the pool",
        "mean likeness to the keywords and stars",
        "greatest likeness to a star",
        "stars nearby",
        "stars very near",
        "count of stars",
        "mean likeness to rejections",
        "greatest likeness to a rejection",
        "rejections nearby",
        "rejections very near",
        "count of rejections",
    ];

    /// The prior's place among the features, and the log-odds that count as 1 there.
    pub(crate) const PRIOR: usize = 1;
    pub(crate) const PRIOR_UNIT: f32 = 4.0;

    /// For each feature, 1 if more of it may only raise a fit, -1 if only lower it, and 0 if either.
    pub(crate) const SIGNS: [f32; Self::FEATURES] = [1., 1., 0., 1., 1., 1., 1., 0., -1., -1., -1., -1., 0.];

    /// The evidence on each of `readings`. That on a decided candidate leaves their own decision out, so it can be
    /// learned from.
    pub fn gather<'a>(
        model: &Model,
        keywords: impl IntoIterator<Item = &'a Reading>,
        readings: &[&Reading],
        decided: &[Decided],
    ) -> Vec<Self> {
        let (witness, likenesses, members) = Witness::new(model, keywords, readings, decided);
        let mut all = witness.compare_each(
            readings,
            #[inline(always)]
            |at, comparison| witness.evidence(likenesses[at], comparison, Without::Nothing),
        );
        for Member { candidate, example } in members {
            let comparison = witness.compare(readings[candidate]);
            all[candidate] = witness.evidence(likenesses[candidate], &comparison, Without::OneOf(example));
        }
        all
    }

    /// What is added to the shared RankNet's log-odds for being nearly the same as a star or a rejection. It is fixed:
    /// labelled roles want a field at any rank, so they cannot teach that a star on a director asks for directors.
    #[inline(always)]
    pub(crate) fn pull(&self) -> f32 {
        PULL.0 * self.features[4].powi(8) - PULL.1 * self.features[9].powi(8)
    }

    /// A score that needs no training: mean likeness to the keywords and stars, less half of that to the rejections.
    pub(crate) fn rough_score(&self) -> f32 {
        self.features[3] - 0.5 * self.features[8]
    }
}

/// A candidate's likeness to each example.
pub(crate) type Comparison = [f32; EXAMPLES];

/// Decisions to leave out of the evidence.
#[derive(Clone, Copy)]
pub(crate) enum Without {
    Nothing,
    OneOf(usize),
    AllOf(usize),
}

/// All that is kept of a role, its pool and its log in order to give evidence.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Witness {
    pub keywords: Keywords,
    pub examples: Vec<Example>,
    prior: Prior,
    pool: Richness,
    /// What each decision counts for.
    share: f32,
}

impl Witness {
    /// With each candidate's likeness to the keywords, and the decisions that teach.
    pub fn new<'a>(
        model: &Model,
        keywords: impl IntoIterator<Item = &'a Reading>,
        readings: &[&Reading],
        decided: &[Decided],
    ) -> (Self, Vec<f32>, Vec<Member>) {
        let keywords = Keywords::new(keywords);
        let likenesses = likenesses(&keywords, readings);
        let (prior, pool) = (model.prior.clone(), Richness::of(&likenesses));
        let (witness, members) =
            Self { keywords, examples: Vec::new(), prior, pool, share: 1.0 }.after(readings, decided);
        (witness, likenesses, members)
    }

    /// The same role and pool, with this log.
    pub fn after(&self, readings: &[&Reading], decided: &[Decided]) -> (Self, Vec<Member>) {
        let (examples, members) = summarise(&self.keywords, readings, decided);
        let share = (LONGEST_LOG / members.len().max(1) as f32).min(1.0);
        (Self { examples, share, ..self.clone() }, members)
    }

    #[inline(always)]
    pub fn prior(&self, likeness: f32) -> f32 {
        self.prior.log_odds(likeness, self.pool)
    }

    #[inline(always)]
    pub fn compare(&self, reading: &Reading) -> Comparison {
        let mut comparison = [0.0_f32; EXAMPLES];
        for part in reading.parts() {
            for (best, example) in comparison.iter_mut().zip(&self.examples) {
                *best = best.max(example.probe.likeness(&part));
            }
        }
        comparison
    }

    /// `work` on each candidate's place and comparison.
    pub fn compare_each<T: Send>(
        &self,
        readings: &[&Reading],
        work: impl Fn(usize, &Comparison) -> T + Sync,
    ) -> Vec<T> {
        let panel = Panel::new(&self.examples.iter().map(|example| &example.probe).collect::<Vec<_>>());
        for_each_place(
            readings.len(),
            #[inline(always)]
            |at, room| work(at, &panel.compare(readings[at], room)),
        )
    }

    #[inline(always)]
    pub fn evidence(&self, likeness: f32, comparison: &Comparison, without: Without) -> Evidence {
        let (mut stars, mut rejections) = (Tally::default(), Tally::default());
        for (number, (example, &likeness)) in self.examples.iter().zip(comparison).enumerate() {
            let count = match without {
                Without::OneOf(left) if left == number => example.count - 1,
                Without::AllOf(left) if left == number => 0,
                _ => example.count,
            };
            if count > 0 {
                // However long the log, an example counts for one decision at least: it may be the latest.
                let weight = (count as f32 * self.share).max(1.0);
                if example.wanted { &mut stars } else { &mut rejections }.add(likeness, weight);
            }
        }
        let prior = self.prior(likeness);
        let features = [
            likeness,
            prior / Evidence::PRIOR_UNIT,
            self.pool.rich / 4.0,
            (likeness + stars.sum) / (1.0 + stars.count),
            stars.greatest,
            level(stars.near),
            level(stars.very_near),
            level(stars.count),
            rejections.sum / rejections.count.max(1.0),
            rejections.greatest,
            level(rejections.near),
            level(rejections.very_near),
            level(rejections.count),
        ];
        Evidence { prior, features }
    }
}

/// A candidate's likenesses to the decisions of one kind.
#[derive(Default)]
struct Tally {
    count: f32,
    sum: f32,
    greatest: f32,
    near: f32,
    very_near: f32,
}

impl Tally {
    #[inline(always)]
    fn add(&mut self, likeness: f32, weight: f32) {
        self.count += weight;
        self.sum += weight * likeness;
        self.greatest = self.greatest.max(likeness);
        self.near += weight * likeness.powi(2);
        self.very_near += weight * likeness.powi(8);
    }
}

/// Grows with a count as a logarithm would, but levels off and is cheap.
#[inline(always)]
fn level(count: f32) -> f32 {
    1.6 * (1.0 - 1.0 / (1.0 + 0.7 * count).sqrt())
}

/// Each candidate's likeness to the keywords.
pub(crate) fn likenesses(keywords: &Keywords, readings: &[&Reading]) -> Vec<f32> {
    for_each_place(
        readings.len(),
        #[inline(always)]
        |at, _: &mut ()| keywords.likeness(readings[at]),
    )
}

/// `work` for each place in a pool, on every core and with SIMD. It is lent some room to work in.
fn for_each_place<T: Send, R: Default>(count: usize, work: impl Fn(usize, &mut R) -> T + Sync) -> Vec<T> {
    let share = |start: usize| {
        let places = start..count.min(start + SHARE);
        let (mut results, mut room) = (Vec::with_capacity(places.len()), R::default());
        with_simd(
            #[inline(always)]
            || {
                for at in places {
                    results.push(work(at, &mut room));
                }
            },
        );
        results
    };
    (0..count).into_par_iter().step_by(SHARE).flat_map_iter(share).collect()
}
