//! Labelled rows, as the learners take them.

use std::ops::Range;

use ndarray::Array2;

/// One labelled headline of one role.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Example {
    /// The role's number, from 0.
    pub role: usize,
    /// The place in the pool of the first candidate with this headline.
    pub candidate: usize,
    /// Its true relevance: 0 or more, and higher is better.
    pub relevance: f32,
}

/// Examples and their features. Those of one role stand together.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Table {
    /// The name of each feature.
    pub names: Vec<String>,
    /// One for each row.
    pub examples: Vec<Example>,
    /// A row for each example, and a column for each feature.
    pub features: Array2<f32>,
}

impl Table {
    /// The rows of each role.
    pub(crate) fn roles(&self) -> impl Iterator<Item = Range<usize>> {
        self.examples.chunk_by(|a, b| a.role == b.role).scan(0, |end, rows| {
            *end += rows.len();
            Some(*end - rows.len()..*end)
        })
    }

    pub(crate) fn relevances(&self) -> Vec<f32> {
        self.examples.iter().map(|example| example.relevance).collect()
    }
}

/// Whether some of `examples` are better than others. If not, there is no order to learn or to test.
pub(crate) fn differ(examples: &[Example]) -> bool {
    examples.iter().any(|example| example.relevance != examples[0].relevance)
}

/// Three parts that share no headline of any role.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Splits {
    /// What a learner sees.
    pub training: Table,
    /// What its settings are chosen on.
    pub validation: Table,
    /// What it is reported on.
    pub test: Table,
}
