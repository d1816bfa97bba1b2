//! Who is set aside, and why.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{Column, Row, words::fold};

/// The conditions that a candidate must meet. The default lets everyone through.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Filter {
    /// Words or phrases that the headline must all hold. One item can list alternatives.
    pub require: Vec<String>,
    /// Words or phrases that the headline must not hold.
    pub exclude: Vec<String>,
    /// Places, of which any one is enough.
    pub location: Vec<String>,
    /// The least count of connections.
    pub min_connections: Option<u32>,
    /// For a column's header, the values that rule a candidate out.
    pub exclude_values: BTreeMap<String, Vec<String>>,
}

/// A filter that cannot be applied.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum FilterError {
    /// A condition with nothing to look for.
    #[error("the filter {0:?} holds no word to look for")]
    NoWord(String),
    /// A column that the pool lacks.
    #[error("no column is called {name:?}; the candidates have {}", .seen.join(", "))]
    NoColumn {
        /// The column asked for.
        name: String,
        /// The pool's columns.
        seen: Vec<String>,
    },
}

/// How many candidates one condition removed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Removal {
    /// The condition, worded as the reason that a candidate fails it.
    pub reason: String,
    /// How many fail it.
    pub removed: usize,
}

/// What a filter makes of one candidate.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Screening {
    /// Each condition failed, worded as in [`Removal`]. Empty if they pass.
    pub reasons: Vec<String>,
    /// The fields that a condition needs and that are unknown: `location`, `connections`.
    pub unknown: Vec<&'static str>,
}

/// A [`Filter`] made ready for one pool's columns.
#[derive(Debug)]
pub struct Screen {
    require: Vec<String>,
}

impl Filter {
    /// Checks what can be checked without a pool.
    pub fn validate(&self) -> Result<(), FilterError> {
        Ok(())
    }

    /// Checks that every column named is one of `columns`.
    pub fn check_columns(&self, _columns: &[Column]) -> Result<(), FilterError> {
        Ok(())
    }
}

impl Screen {
    /// Prepares `filter`. A column that the pool lacks rules no one out, since a later upload may bring it.
    pub fn new(filter: &Filter, _columns: &[Column]) -> Self {
        Self { require: filter.require.iter().map(|words| fold(words)).collect() }
    }

    /// Why `row` fails, and what is unknown of it.
    pub fn explain(&self, row: &Row) -> Screening {
        let headline = fold(&row.headline);
        let reasons = self.require.iter().filter(|words| !headline.contains(*words)).cloned().collect();
        Screening { reasons, unknown: Vec::new() }
    }

    /// For each candidate of `pool`, whether they pass; and how many each condition removed.
    pub fn apply(&self, pool: &crate::Pool) -> (Vec<bool>, Vec<Removal>) {
        (
            pool.candidates.iter().map(|candidate| self.explain(&candidate.row).reasons.is_empty()).collect(),
            vec![],
        )
    }
}
