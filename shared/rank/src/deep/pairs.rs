//! From graded headlines to pairs, with no headline on both sides of the split.

use rand::seq::{SliceRandom, index};
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};

use super::{Example, Network, Untrainable};

/// The most pairs on which each side is measured after an epoch.
const MEASURED_PAIRS: usize = 1024;

/// How well a network orders pairs.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Measure {
    /// The mean binary cross-entropy.
    pub loss: f32,
    /// The share that is in the right order.
    pub accuracy: f32,
}

/// Two places among one side's headlines.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Pair {
    pub better: u32,
    pub worse: u32,
}

pub(super) struct Split<'a> {
    pub training: Side<'a>,
    pub held_out: Side<'a>,
}

/// Distinct headlines by rising grade. Each is paired with all those of a lower grade.
pub(super) struct Side<'a> {
    pub vectors: Vec<&'a [f32]>,
    /// For each headline, how many pairs those before it win; and last, how many pairs there are.
    pairs_before: Vec<usize>,
}

/// Fixed pairs of one side, and the vectors that they need.
pub(super) struct Sample<'a> {
    vectors: Vec<&'a [f32]>,
    pairs: Vec<Pair>,
}

impl<'a> Split<'a> {
    pub fn new(
        examples: &[Example<'a>],
        held_out: f32,
        random: &mut ChaCha8Rng,
    ) -> Result<Self, Untrainable> {
        let width = examples.first().ok_or(Untrainable::NoPairs)?.vector.len();
        if width == 0 || examples.iter().any(|each| each.vector.len() != width || !each.grade.is_finite()) {
            return Err(Untrainable::Malformed);
        }
        let mut headlines = distinct(examples);
        headlines.shuffle(random);
        headlines.sort_by(|a, b| a.grade.total_cmp(&b.grade));

        // Every so many in the order of grades, which gives each grade its share. The best and the worst always train.
        let (mut training, mut kept_out) = (Vec::new(), Vec::new());
        for (place, &headline) in headlines.iter().enumerate() {
            let is_due = (kept_out.len() + 1) as f32 <= (place + 1) as f32 * held_out;
            let is_extreme = place == 0 || place + 1 == headlines.len();
            if is_due && !is_extreme { &mut kept_out } else { &mut training }.push(headline);
        }
        let split = Self { training: Side::new(&training), held_out: Side::new(&kept_out) };
        if split.training.count() == 0 { Err(Untrainable::NoPairs) } else { Ok(split) }
    }
}

/// One example for each vector, in an order that does not depend on that of `examples`.
fn distinct<'a>(examples: &[Example<'a>]) -> Vec<Example<'a>> {
    let bits = |example: &Example<'a>| example.vector.iter().map(|value| value.to_bits());
    let mut sorted = examples.to_vec();
    sorted.sort_by(|a, b| bits(a).cmp(bits(b)).then(a.grade.total_cmp(&b.grade)));
    let merge = |same: &[Example<'a>]| {
        let sum: f64 = same.iter().map(|example| f64::from(example.grade)).sum();
        Example { vector: same[0].vector, grade: (sum / same.len() as f64) as f32 }
    };
    sorted.chunk_by(|a, b| a.vector == b.vector).map(merge).collect()
}

impl<'a> Side<'a> {
    fn new(rising: &[Example<'a>]) -> Self {
        let mut pairs_before = vec![0];
        for (place, headline) in rising.iter().enumerate() {
            let beaten = rising.partition_point(|other| other.grade < headline.grade);
            pairs_before.push(pairs_before[place] + beaten);
        }
        Self { vectors: rising.iter().map(|headline| headline.vector).collect(), pairs_before }
    }

    fn count(&self) -> usize {
        self.pairs_before[self.vectors.len()]
    }

    /// All the pairs, or `most` of them, shuffled. They are numbered, so that millions never need listing.
    pub fn pairs(&self, most: usize, random: &mut ChaCha8Rng) -> Vec<Pair> {
        let pair = |number: usize| {
            let better = self.pairs_before.partition_point(|&before| before <= number) - 1;
            Pair { better: better as u32, worse: (number - self.pairs_before[better]) as u32 }
        };
        index::sample(random, self.count(), most.min(self.count())).into_iter().map(pair).collect()
    }

    pub fn sample(&self, random: &mut ChaCha8Rng) -> Sample<'a> {
        let pairs = self.pairs(MEASURED_PAIRS, random);
        let mut used: Vec<_> = pairs.iter().flat_map(|pair| [pair.better, pair.worse]).collect();
        used.sort_unstable();
        used.dedup();
        let place = |headline: u32| used.partition_point(|&other| other < headline) as u32;
        Sample {
            vectors: used.iter().map(|&headline| self.vectors[headline as usize]).collect(),
            pairs: pairs
                .iter()
                .map(|pair| Pair { better: place(pair.better), worse: place(pair.worse) })
                .collect(),
        }
    }
}

impl Sample<'_> {
    pub fn measure(&self, network: &Network) -> Option<Measure> {
        let scores = network.scores(&self.vectors, |vector| *vector);
        let leads = self.pairs.iter().map(|pair| scores[pair.better as usize] - scores[pair.worse as usize]);
        let loss: f32 = leads.clone().map(|lead| (-lead).max(0.0) + (-lead.abs()).exp().ln_1p()).sum();
        let (right, count) = (leads.filter(|&lead| lead > 0.0).count() as f32, self.pairs.len() as f32);
        (count > 0.0).then(|| Measure { loss: loss / count, accuracy: right / count })
    }
}
