//! LambdaMART in the place of the default ranker's shared weights, on the same evidence.

use std::num::NonZeroUsize;

use ndarray::Array2;
use rayon::prelude::*;
use shortlist_domain::Fit;
use shortlist_rank::{
    Evidence, Method, Model, Query,
    review::{Case, Feedback, Protocol, Review},
};

use crate::{
    Example, LambdaMart, Table, TreeSettings,
    headlines::{best_first, stretched},
    labels::thinned,
};

/// The counts of reads at which a simulated review is stopped, to learn how to order the rest.
const STOPS: [usize; 6] = [0, 3, 9, 21, 42, 81];
/// How many of the rest are learned from, most of them near the top.
const ROWS: usize = 200;

/// Trees that all roles share. They weigh a role's decisions, and are not retrained on them.
pub struct SharedTrees {
    model: Model,
    trees: LambdaMart,
}

impl SharedTrees {
    /// Learns from reviews of `cases` that `model` leads, with and without rejections.
    pub fn train(model: Model, cases: &[&Case]) -> Self {
        let reviews =
            cases.par_iter().flat_map_iter(|&case| [(case, Feedback::Stars), (case, Feedback::Both)]);
        let lists: Vec<_> = reviews.flat_map_iter(|(case, feedback)| lists(&model, case, feedback)).collect();
        let rows =
            || lists.iter().enumerate().flat_map(|(role, list)| list.iter().map(move |row| (role, row)));
        let table = Table {
            names: Vec::new(),
            examples: rows().map(|(role, &(example, _))| Example { role, ..example }).collect(),
            features: features(&rows().map(|(_, &(_, evidence))| evidence).collect::<Vec<_>>()),
        };
        Self { model, trees: LambdaMart::train(&table, &TreeSettings::for_examples(&table.examples)) }
    }
}

impl Method for SharedTrees {
    fn scores(&self, query: &Query) -> Vec<Fit> {
        let scores = self.trees.scores(features(&evidence(&self.model, query)).view());
        stretched(&scores).into_iter().map(Fit::from).collect()
    }
}

/// At each stop of one review, some of the unread with their evidence.
fn lists(model: &Model, case: &Case, feedback: Feedback) -> Vec<Vec<(Example, Evidence)>> {
    let every = const { NonZeroUsize::new(3).unwrap() };
    let (mut review, mut lists) = (Review::new(case, model, Protocol { feedback, every }), Vec::new());
    for reads in 0..=STOPS[STOPS.len() - 1] {
        if STOPS.contains(&reads) {
            let (evidence, unread) =
                (evidence(model, &case.query(review.decided())), Vec::from_iter(review.unread()));
            let order = best_first(&Vec::from_iter(unread.iter().map(|&at| review.fits()[at].get())));
            let row = |candidate: usize| {
                (Example { role: 0, candidate, relevance: case.good[candidate].into() }, evidence[candidate])
            };
            lists.push(thinned(&order, ROWS).into_iter().map(|at| row(unread[at])).collect());
        }
        review.read_next();
    }
    lists
}

fn evidence(model: &Model, query: &Query) -> Vec<Evidence> {
    Evidence::gather(model, query.keywords.readings.iter().copied(), query.headlines.readings, query.decided)
}

/// The prior comes first, since the trees start from it.
fn features(evidence: &[Evidence]) -> Array2<f32> {
    Array2::from_shape_fn((evidence.len(), 1 + Evidence::FEATURES), |(row, column)| {
        column.checked_sub(1).map_or(evidence[row].prior, |feature| evidence[row].features[feature])
    })
}
