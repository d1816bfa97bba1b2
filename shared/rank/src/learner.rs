//! What is learned for one role.

use rand::{SeedableRng, seq::index};
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};
use shortlist_domain::{Decided, Fit, Influence, Part, Reading, Reasons, lexicon};

use crate::{
    Model,
    evidence::{Comparison, LONGEST_LOG, Without, Witness},
    network::Network,
    ranknet::{self, Row, UNDECIDED, closeness},
    rescale::{LATEST, Rescale},
    summary::Member,
};

/// About the most decisions of each kind that the role's RankNet is trained on; more are sampled.
const TRAINED_ON: usize = 160;
/// How many undecided candidates it is trained on.
const SAMPLED: usize = 48;
/// The most decisions that are named as reasons, and the least change that is worth naming.
const INFLUENCES: (usize, f32) = (5, 0.0005);

/// What was learned for one role. It scores and explains a candidate without the pool.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Learner {
    witness: Witness,
    network: Network,
    /// The role's own RankNet: one for each example.
    weights: Vec<f32>,
    rescale: Rescale,
}

impl Learner {
    /// Learns from `decided`, and gives the fit of each of `readings`.
    pub fn learn<'a>(
        model: &Model,
        keywords: impl IntoIterator<Item = &'a Reading>,
        readings: &[&Reading],
        decided: &[Decided],
    ) -> (Self, Vec<Fit>) {
        let (witness, likenesses, members) = Witness::new(model, keywords, readings, decided);
        let mut learner =
            Self { witness, network: model.network.clone(), weights: Vec::new(), rescale: Rescale::NONE };
        learner.weights = learner.retrain(readings, &likenesses, &members);
        learner.rescale = learner.recalibrate(readings, &likenesses, decided);
        let fits = match learner.witness.examples[..] {
            [] => likenesses.iter().map(|&likeness| probability(learner.witness.prior(likeness))).collect(),
            _ => learner.witness.compare_each(
                readings,
                #[inline(always)]
                |at, comparison| learner.weigh(likenesses[at], comparison, Without::Nothing),
            ),
        };
        (learner, fits)
    }

    /// The fit that [`Self::learn`] gave `reading`, or would have given it.
    pub fn fit(&self, reading: &Reading) -> Fit {
        self.weigh(self.witness.keywords.likeness(reading), &self.witness.compare(reading), Without::Nothing)
    }

    /// What went into the fit of `reading`. Each influence is the fit less what it would be without that decision.
    pub fn explain(&self, reading: &Reading) -> Reasons {
        let Witness { keywords, examples, .. } = &self.witness;
        let (likeness, comparison) = (keywords.likeness(reading), self.witness.compare(reading));
        let fit = self.weigh(likeness, &comparison, Without::Nothing).get();
        let mut influences: Vec<_> = examples
            .iter()
            .enumerate()
            .map(|(number, example)| Influence {
                candidate: example.candidate,
                wanted: example.wanted,
                shift: fit - self.weigh(likeness, &comparison, Without::AllOf(number)).get(),
            })
            .filter(|influence| influence.shift.abs() >= INFLUENCES.1)
            .collect();
        influences.sort_by(|a, b| b.shift.abs().total_cmp(&a.shift.abs()));
        influences.truncate(INFLUENCES.0);

        // Where no part is much like the role or a star, it is the main job that fell short.
        let claim = |part: &Part| {
            let stars = examples.iter().filter(|example| example.wanted);
            stars.map(|star| 0.8 * star.probe.likeness(part)).fold(keywords.best(part).1.max(0.15), f32::max)
        };
        let part = reading.parts().reduce(|best, part| if claim(&part) > claim(&best) { part } else { best });
        Reasons {
            keyword: part.as_ref().map_or(0, |part| keywords.best(part).0),
            occupation: part
                .as_ref()
                .and_then(|part| lexicon::occupation(part.occupation?))
                .map(str::to_owned),
            part: part.map(|part| part.span).filter(|span| !span.is_empty()),
            prior: probability(self.witness.prior(likeness)),
            influences,
            boost: None,
        }
    }

    #[inline(always)]
    fn weigh(&self, likeness: f32, comparison: &Comparison, without: Without) -> Fit {
        probability(self.rescale.apply(self.log_odds(likeness, comparison, without)))
    }

    #[inline(always)]
    fn log_odds(&self, likeness: f32, comparison: &Comparison, without: Without) -> f32 {
        let mut log_odds = self.shared(likeness, comparison, without);
        for (number, (weight, &likeness)) in self.weights.iter().zip(comparison).enumerate() {
            if !matches!(without, Without::AllOf(left) if left == number) {
                log_odds += weight * closeness(likeness);
            }
        }
        log_odds
    }

    /// What the shared weights say: the prior itself, until there is a decision.
    #[inline(always)]
    fn shared(&self, likeness: f32, comparison: &Comparison, without: Without) -> f32 {
        match (&self.witness.examples[..], without) {
            ([], _) | ([_], Without::OneOf(_) | Without::AllOf(_)) => self.witness.prior(likeness),
            _ => self.network.log_odds(&self.witness.evidence(likeness, comparison, without)),
        }
    }

    /// How the scores of a long log should be rescaled, judged by how the earlier decisions foretold the latest.
    fn recalibrate(&self, readings: &[&Reading], likenesses: &[f32], decided: &[Decided]) -> Rescale {
        let taught: Vec<_> = (decided.iter().copied())
            .filter(|decided| {
                decided.verdict.wanted.is_some() && (decided.candidate as usize) < readings.len()
            })
            .collect();
        let trust = (taught.len() as f32 / LONGEST_LOG - 1.0).min(1.0);
        let (earlier, latest) = taught.split_at(taught.len() - LATEST.min(taught.len() / 2));
        let is_star = |decided: &Decided| decided.verdict.wanted == Some(true);
        // A recruiter who seldom rejects passes over the unwanted, so their log says nothing of the odds.
        if trust <= 0.0 || 5 * latest.iter().filter(|decided| !is_star(decided)).count() < latest.len() {
            return Rescale::NONE;
        }
        let (witness, members) = self.witness.after(readings, earlier);
        let mut then = Self { witness, ..self.clone() };
        then.weights = then.retrain(readings, likenesses, &members);
        let outcome = |decided: &Decided| {
            let at = decided.candidate as usize;
            (
                then.log_odds(likenesses[at], &then.witness.compare(readings[at]), Without::Nothing),
                is_star(decided),
            )
        };
        Rescale::fit(&latest.iter().map(outcome).collect::<Vec<_>>(), trust)
    }

    /// Pairs the stars with the rejections, and with a seeded sample of the undecided, so that stars alone teach.
    fn retrain(&self, readings: &[&Reading], likenesses: &[f32], members: &[Member]) -> Vec<f32> {
        let examples = &self.witness.examples;
        let row = |at: usize, without, weight| {
            let comparison = self.witness.compare(readings[at]);
            Row {
                log_odds: self.shared(likenesses[at], &comparison, without),
                inputs: comparison.map(closeness),
                weight,
            }
        };
        let rows = |members: &[Member]| -> Vec<Row> {
            let stride = members.len().div_ceil(TRAINED_ON);
            // Each example's members are sampled apart, so that none is left out.
            let sample = |group: &[Member]| {
                let weight = group.len() as f32 / (group.len().div_ceil(stride) * stride) as f32;
                let sampled = group.iter().step_by(stride);
                sampled
                    .map(|member| row(member.candidate, Without::OneOf(member.example), weight.max(0.5)))
                    .collect::<Vec<_>>()
            };
            members.chunk_by(|a, b| a.example == b.example).flat_map(sample).collect()
        };
        let (stars, rejections) =
            members.split_at(members.partition_point(|member| examples[member.example].wanted));
        if stars.is_empty() {
            return vec![0.0; examples.len()];
        }
        let mut unwanted = rows(rejections);
        let mut random = ChaCha8Rng::seed_from_u64(0);
        for at in index::sample(&mut random, readings.len(), SAMPLED.min(readings.len())) {
            if members.iter().all(|member| member.candidate != at) {
                let row = row(at, Without::Nothing, UNDECIDED);
                unwanted.push(Row { weight: row.weight * probability(-row.log_odds).get(), ..row });
            }
        }
        ranknet::train(examples.len(), &rows(stars), &unwanted, !rejections.is_empty())
    }
}

#[inline(always)]
fn probability(log_odds: f32) -> Fit {
    Fit::from(1.0 / (1.0 + (-log_odds).exp()))
}
