//! LambdaMART (Burges 2010): boosted regression trees, fitted to LambdaRank's gradients.

mod bins;
mod lambdas;
mod tree;

use ndarray::ArrayView2;
use rand::{SeedableRng, seq::index::sample};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use serde::Serialize;

use self::{bins::Bins, lambdas::Lambdas, tree::Tree};
use crate::{Example, Table};

/// Below this many rows, most features part the labels equally well. Each tree is then shown only some, and the
/// start counts in full.
const FEW_ROWS: usize = 1000;
/// Each role pulls about equally hard, so a penalty that grows with their number keeps a leaf from serving one alone.
const PENALTY_A_ROLE: f32 = 0.3;

/// How the trees are grown.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct TreeSettings {
    /// How many trees there are.
    pub trees: usize,
    /// How much of each tree's correction is taken.
    pub rate: f32,
    /// The most leaves of a tree.
    pub leaves: usize,
    /// The fewest rows in a leaf.
    pub leaf_rows: usize,
    /// The share of the features that each tree may use.
    pub feature_share: f32,
    /// The L2 penalty on a leaf's value.
    pub penalty: f32,
    /// A score starts from the first feature times this. Trees on a few labels have few values, and the start
    /// orders the rows that they tie.
    pub start: f32,
}

impl TreeSettings {
    /// The defaults for learning from `examples`. LightGBM's 20 rows in a leaf would leave a few dozen labels with
    /// no split at all, so fewer rows need fewer.
    pub fn for_examples(examples: &[Example]) -> Self {
        let (rows, roles) = (examples.len(), examples.chunk_by(|a, b| a.role == b.role).count());
        Self {
            trees: 100,
            rate: 0.1,
            leaves: 31,
            leaf_rows: (rows / 20).clamp(1, 20),
            feature_share: if rows < FEW_ROWS { 0.5 } else { 1.0 },
            penalty: PENALTY_A_ROLE * roles.saturating_sub(1) as f32,
            start: if rows < FEW_ROWS { 1.0 } else { 0.1 },
        }
    }
}

/// Trained trees.
#[derive(Clone, Debug)]
pub struct LambdaMart {
    start: f32,
    trees: Vec<Tree>,
    gains: Vec<f64>,
}

impl LambdaMart {
    /// Learns to order the rows of each role of `table`.
    pub fn train(table: &Table, settings: &TreeSettings) -> Self {
        let features = table.features.ncols();
        let bins = Bins::new(table.features.view());
        let mut lambdas = Lambdas::new(table);
        let mut random = ChaCha8Rng::seed_from_u64(0);
        let shown = ((features as f32 * settings.feature_share).ceil() as usize).min(features);
        let mut scores = (&table.features.column(0) * settings.start).to_vec();
        let mut gains = vec![0.0; features];
        let grow = |_| {
            let features = sample(&mut random, features, shown).into_vec();
            Tree::grow(&bins, lambdas.at(&scores), &features, settings, &mut scores, &mut gains)
        };
        Self { start: settings.start, trees: (0..settings.trees).map(grow).collect(), gains }
    }

    /// A score for each row of `features`; higher is better.
    pub fn scores(&self, features: ArrayView2<f32>) -> Vec<f32> {
        let score = |row| {
            let row = features.row(row);
            self.trees
                .iter()
                .fold(row[0] * self.start, |score, tree| score + tree.value(|feature| row[feature]))
        };
        (0..features.nrows()).into_par_iter().with_min_len(256).map(score).collect()
    }

    /// For each feature, its splits' share of all the gain.
    pub fn importance(&self) -> Vec<f64> {
        let total = self.gains.iter().sum::<f64>().max(f64::MIN_POSITIVE);
        self.gains.iter().map(|gain| gain / total).collect()
    }
}
