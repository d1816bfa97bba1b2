//! What the shared RankNet is trained on.

use rand::{
    Rng, RngExt, SeedableRng,
    seq::{IndexedRandom, index},
};
use rand_chacha::ChaCha8Rng;
use shortlist_domain::{Decided, Reading};

use crate::{Evidence, Learner, Model};

/// The counts of decisions at which a log is stopped to see what comes next.
pub(super) const STOPS: [usize; 10] = [1, 2, 4, 7, 11, 17, 26, 41, 61, 100];
/// About how many unwanted candidates are kept from the top of a ranking. Further down, ever fewer are.
const KEPT_FROM_THE_TOP: f32 = 12.0;
/// Pairs drawn from one ranking.
const PAIRS: usize = 64;
/// The most undecided candidates at one moment of a log.
const SAMPLED: usize = 2000;

/// Evidence on candidates at moments of some reviews, and whether each turned out to be wanted.
#[derive(Clone, Debug, Default)]
pub struct Lessons {
    /// One for each candidate at each moment.
    pub evidence: Vec<Evidence>,
    /// Whether each was wanted.
    pub wanted: Vec<bool>,
    /// How many candidates each stands for.
    pub weights: Vec<f32>,
    /// A wanted and an unwanted candidate of the same moment, by their places in these lists.
    pub pairs: Vec<(usize, usize)>,
}

impl Lessons {
    /// What a role's log teaches: at several moments, the evidence so far on those who were decided on later.
    ///
    /// Recruiters decide on the top of the list, where a close match is hardly better than the next, so those alone
    /// would teach that it counts for nothing. A sample of the undecided stands beside them, each wanted by the
    /// chance that the whole log gives them.
    pub fn from_log(model: &Model, keywords: &[Reading], readings: &[&Reading], decided: &[Decided]) -> Self {
        let taught: Vec<_> =
            decided.iter().filter(|decided| decided.verdict.wanted.is_some()).copied().collect();
        let hindsight = Learner::learn(model, keywords, readings, &taught).1;
        let (mut lessons, mut random) = (Self::default(), ChaCha8Rng::seed_from_u64(0));
        let doubling = std::iter::successors(Some(200), |stop| Some(stop * 2));
        for stop in STOPS.into_iter().chain(doubling).take_while(|&stop| stop < taught.len()) {
            let mut labels = vec![None; readings.len()];
            for at in index::sample(&mut random, readings.len(), SAMPLED.min(readings.len())) {
                labels[at] = Some(random.random::<f32>() < hindsight[at].get());
            }
            for (number, decided) in taught.iter().enumerate() {
                if let Some(label) = labels.get_mut(decided.candidate as usize) {
                    *label = decided.verdict.wanted.filter(|_| number >= stop);
                }
            }
            let evidence = Evidence::gather(model, keywords, readings, &taught[..stop]);
            let labelled = evidence
                .into_iter()
                .zip(labels)
                .filter_map(|(evidence, wanted)| Some((evidence, wanted?, 1.0)));
            lessons.add_moment(labelled, &mut random);
        }
        lessons
    }

    /// Adds the lessons of other reviews.
    pub fn append(&mut self, mut other: Self) {
        let start = self.evidence.len();
        self.pairs.extend(other.pairs.iter().map(|(wanted, unwanted)| (start + wanted, start + unwanted)));
        self.evidence.append(&mut other.evidence);
        self.wanted.append(&mut other.wanted);
        self.weights.append(&mut other.weights);
    }

    /// Adds one ranking's candidates, each with whether they are wanted and a weight. Most of a pool is plainly unwanted,
    /// so a few of those stand for many.
    pub(super) fn add_moment(
        &mut self,
        candidates: impl Iterator<Item = (Evidence, bool, f32)>,
        random: &mut impl Rng,
    ) {
        let mut candidates: Vec<_> = candidates.collect();
        candidates.sort_by(|a, b| b.0.rough_score().total_cmp(&a.0.rough_score()));
        let (mut good, mut others) = (Vec::new(), Vec::new());
        for (place, (evidence, wanted, weight)) in candidates.into_iter().enumerate() {
            let chance = if wanted { 1.0 } else { (KEPT_FROM_THE_TOP / (place + 1) as f32).min(1.0) };
            if random.random::<f32>() < chance {
                if wanted { &mut good } else { &mut others }.push(self.evidence.len());
                self.evidence.push(evidence);
                self.wanted.push(wanted);
                self.weights.push(weight / chance);
            }
        }
        // By weight: pairs with the unwanted at the top alone would teach that a high score is a bad sign.
        for _ in 0..PAIRS.min(4 * good.len()) {
            if let (Some(&good), Ok(&other)) =
                (good.choose(random), others.choose_weighted(random, |&at| self.weights[at]))
            {
                self.pairs.push((good, other));
            }
        }
    }
}
