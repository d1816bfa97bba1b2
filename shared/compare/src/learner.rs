//! The two learners, behind one face.

use std::{fmt, num::NonZeroUsize};

use ndarray::ArrayView2;
use serde::Serialize;
use shortlist_rank::{
    Device,
    deep::{self, Epoch, Network, Untrainable},
};

use crate::{Example, LambdaMart, Table, TreeSettings, table::differ};

/// The most pairs in an epoch. It keeps a training to about a second, whatever the pool.
const PAIRS_IN_AN_EPOCH: NonZeroUsize = NonZeroUsize::new(512).unwrap();

/// A method that learns from labels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Learner {
    /// A deep network on each headline's vector.
    DeepRankNet,
    /// Boosted trees on what the other methods make of each headline.
    LambdaMart,
}

impl Learner {
    /// The name of its method.
    pub fn name(self) -> &'static str {
        ["deep-ranknet", "lambdamart"][self as usize]
    }

    /// Its default settings for learning from `examples`.
    pub fn defaults(self, examples: &[Example]) -> Settings {
        let deep::Settings { rate, batch, epochs, .. } = deep::Settings::default();
        match self {
            Self::DeepRankNet => Settings::Network(NetworkSettings { rate, batch, epochs, held_out: 0.0 }),
            Self::LambdaMart => Settings::Trees(TreeSettings::for_examples(examples)),
        }
    }
}

/// Why nothing was learned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unteachable {
    /// There is no pair to learn from.
    #[error("a learner needs two different headlines, of which one is better")]
    NoPairs,
    /// A search has nothing to choose on, or nothing to report on.
    #[error(
        "there are too few labels to tune on: validation and test each need a better and a worse headline, which takes at least 4 of each kind"
    )]
    TooFewToTune,
    /// The network's own reason.
    #[error(transparent)]
    Network(#[from] Untrainable),
}

/// How the deep RankNet is trained.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct NetworkSettings {
    /// Adam's learning rate.
    pub rate: f32,
    /// The pairs in one step.
    pub batch: NonZeroUsize,
    /// The passes over the pairs.
    pub epochs: usize,
    /// The share of the headlines that is set aside, to measure each epoch on.
    #[serde(skip)]
    pub held_out: f32,
}

/// A learner's settings.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Settings {
    /// The deep RankNet's.
    Network(NetworkSettings),
    /// LambdaMART's.
    Trees(TreeSettings),
}

impl fmt::Display for Settings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Network(NetworkSettings { rate, batch, epochs, .. }) => {
                write!(f, "rate {rate:.4}, batch {batch}, epochs {epochs}")
            }
            Self::Trees(TreeSettings { trees, rate, leaves, leaf_rows, feature_share, penalty, start }) => {
                write!(
                    f,
                    "trees {trees}, rate {rate:.3}, leaves {leaves}, rows in a leaf {leaf_rows}, share of features {feature_share:.2}, penalty {penalty:.3}, start {start:.2}"
                )
            }
        }
    }
}

impl Settings {
    /// Trains on `table`. The network knows no role, so its table must be of one.
    pub fn train(&self, table: &Table) -> Result<Trained, Unteachable> {
        if !table.roles().any(|rows| differ(&table.examples[rows])) {
            return Err(Unteachable::NoPairs);
        }
        match *self {
            Self::Trees(settings) => Ok(Trained::Trees(LambdaMart::train(table, &settings))),
            Self::Network(NetworkSettings { rate, batch, epochs, held_out }) => {
                let settings = deep::Settings {
                    rate,
                    batch,
                    epochs,
                    held_out,
                    pairs: PAIRS_IN_AN_EPOCH,
                    ..Default::default()
                };
                let vectors = rows(table.features.view());
                let examples = vectors.iter().zip(&table.examples);
                let examples: Vec<_> = examples
                    .map(|(vector, example)| deep::Example { vector, grade: example.relevance })
                    .collect();
                let mut log = Vec::new();
                let network = deep::train(Device::Cpu, &examples, &settings, &mut |epoch| log.push(epoch))?;
                Ok(Trained::Network(Box::new(network), log))
            }
        }
    }
}

/// What a learner has learned.
#[derive(Clone, Debug)]
pub enum Trained {
    /// The deep RankNet, and how it stood after each epoch.
    Network(Box<Network>, Vec<Epoch>),
    /// LambdaMART.
    Trees(LambdaMart),
}

impl Trained {
    /// A score for each row of `features`; higher is better.
    pub fn scores(&self, features: ArrayView2<f32>) -> Vec<f32> {
        match self {
            Self::Network(network, _) => network.scores(&rows(features), Clone::clone),
            Self::Trees(trees) => trees.scores(features),
        }
    }

    /// For trees, each of the named features' share of the gain, greatest first.
    pub fn importance(&self, names: &[String]) -> Vec<(String, f64)> {
        let Self::Trees(trees) = self else { return Vec::new() };
        let mut shares: Vec<_> = names.iter().cloned().zip(trees.importance()).collect();
        shares.sort_by(|a, b| b.1.total_cmp(&a.1));
        shares
    }
}

fn rows(features: ArrayView2<f32>) -> Vec<Vec<f32>> {
    features.rows().into_iter().map(|row| row.to_vec()).collect()
}
