//! What was made of a file.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::Field;

/// How a file was read. It holds no candidate's data.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Receipt {
    /// The header chosen for each field.
    pub columns: BTreeMap<Field, String>,
    /// Rows below the header that are not wholly empty.
    pub read: usize,
    /// Rows that gave no candidate.
    pub skipped: usize,
    /// Rows absorbed by another row of the same person.
    pub merged: usize,
    /// Each skipped row.
    pub skipped_rows: Vec<SkippedRow>,
    /// Anything else that the sender should know, such as a worksheet that was not read.
    #[serde(default)]
    pub notes: Vec<String>,
}

/// A row that gave no candidate.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SkippedRow {
    /// Its number as a spreadsheet shows it.
    pub row: usize,
    /// Why.
    pub reason: String,
}
