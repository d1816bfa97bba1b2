//! The cells of one row.

use serde::{Deserialize, Serialize};

/// A row's cells as they were typed. They share one allocation, since a pool holds tens of millions.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cells {
    text: String,
    ends: Vec<u32>,
}

impl Cells {
    /// These cells. Quicker than collecting them, since it measures them first.
    pub fn new<'a>(cells: impl Iterator<Item = &'a str> + Clone) -> Self {
        Self::fill(String::with_capacity(cells.clone().map(str::len).sum()), cells)
    }

    fn fill(mut text: String, cells: impl Iterator<Item: AsRef<str>>) -> Self {
        let ends = cells
            .map(|cell| {
                text.push_str(cell.as_ref());
                text.len() as u32
            })
            .collect();
        text.shrink_to_fit();
        Self { text, ends }
    }

    /// The cell in `column`; empty where the row is short.
    pub fn get(&self, column: usize) -> &str {
        let Some(&end) = self.ends.get(column) else { return "" };
        let start = column.checked_sub(1).map_or(0, |before| self.ends[before]);
        self.text.get(start as usize..end as usize).unwrap_or_default()
    }

    /// The cells, from the left.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        (0..self.ends.len()).map(|column| self.get(column))
    }
}

impl<S: AsRef<str>> FromIterator<S> for Cells {
    fn from_iter<I: IntoIterator<Item = S>>(cells: I) -> Self {
        Self::fill(String::new(), cells.into_iter())
    }
}
