//! Finding a table's header, below any titles.

use std::{collections::BTreeMap, ops::ControlFlow};

use csv::StringRecord;
use shortlist_domain::{
    Field,
    words::{is_blank, tidy},
};

use crate::{
    Refusal,
    contents::{self, Contents},
    grid::{Grid, MAX_COLUMNS},
    names::{Meaning, squash},
};

/// How far down a header may stand.
pub(crate) const TITLE_ROWS: usize = 50;
/// How many rows are looked at to choose the columns.
const SAMPLE_ROWS: usize = 500;

/// The top of one table.
pub(crate) struct Head {
    pub(crate) table: usize,
    /// Whether separators part the cells, so that a stray one can shift them.
    pub(crate) is_text: bool,
    /// The header's row number, or 0 where there is none.
    pub(crate) row: usize,
    /// The header's cells, tidied. Empty where there is no header.
    pub(crate) names: Vec<String>,
    /// How many of them we know.
    pub(crate) known: usize,
    /// The first rows below the header.
    pub(crate) sample: Vec<StringRecord>,
}

impl Head {
    /// The top of each visible table that is not empty.
    pub(crate) fn find_all(grid: &mut Grid, choices: &BTreeMap<Field, String>) -> Result<Vec<Self>, Refusal> {
        grid.visible_tables()
            .into_iter()
            .filter_map(|table| Self::find(grid, table, choices).transpose())
            .collect()
    }

    fn find(
        grid: &mut Grid,
        table: usize,
        choices: &BTreeMap<Field, String>,
    ) -> Result<Option<Self>, Refusal> {
        let (mut numbers, mut rows) = (Vec::new(), Vec::new());
        grid.walk(table, &mut |number, cells| {
            numbers.push(number);
            rows.push(cells.iter().take(MAX_COLUMNS).collect::<StringRecord>());
            Ok(if rows.len() < SAMPLE_ROWS { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
        })?;
        if rows.is_empty() {
            return Ok(None);
        }
        let is_text = matches!(grid, Grid::Text(_));
        let top = &rows[..rows.len().min(TITLE_ROWS)];
        let known: Vec<usize> = top.iter().map(|cells| known_names(cells, choices)).collect();
        let by_names =
            (0..top.len()).rev().filter(|&at| known[at] > 0).max_by_key(|&at| (known[at], filled(&top[at])));
        // One known word can be a candidate's own cell, so a row with only that must also head a table.
        let at =
            by_names.filter(|&at| known[at] > 1 || opens_table(&rows, at)).or_else(|| by_contrast(&rows));
        let Some(at) = at else {
            return Ok(Some(Self { table, is_text, row: 0, names: Vec::new(), known: 0, sample: rows }));
        };
        let sample = rows.split_off(at + 1);
        let names = rows[at].iter().map(tidy).collect();
        Ok(Some(Self { table, is_text, row: numbers[at], names, known: known[at], sample }))
    }

    pub(crate) fn same_as(&self, other: &Self) -> bool {
        let names = |head: &Self| head.names.iter().map(|name| squash(name)).collect::<Vec<_>>();
        self.table == other.table || self.row > 0 && names(self) == names(other)
    }

    pub(crate) fn contents(&self, column: usize) -> Contents<'_> {
        Contents::new(self.sample.iter().filter_map(|cells| cells.get(column)))
    }
}

/// How many cells of a row are names that we know, or that the user chose. None are, in a row that looks like data.
pub(crate) fn known_names(cells: &StringRecord, choices: &BTreeMap<Field, String>) -> usize {
    let (mut known, mut data) = (0, 0);
    for cell in cells.iter().map(str::trim).filter(|cell| !cell.is_empty()).take(MAX_COLUMNS) {
        if Meaning::of(cell).is_known() || choices.values().any(|name| squash(name) == squash(cell)) {
            known += 1;
        } else if contents::is_address(cell) {
            return 0;
        } else {
            data += usize::from(contents::is_datum(cell));
        }
    }
    if known > data.min(1) { known } else { 0 }
}

/// How many cells there are up to the last that holds something.
pub(crate) fn width(cells: &StringRecord) -> Result<usize, Refusal> {
    let width = cells.len() - cells.iter().rev().take_while(|cell| cell.trim().is_empty()).count();
    if width > MAX_COLUMNS { Err(Refusal::TooWide) } else { Ok(width) }
}

fn filled(cells: &StringRecord) -> usize {
    cells.iter().filter(|cell| !cell.trim().is_empty()).count()
}

/// Whether only titles stand above the row `at`, and nothing in it reads as someone's job.
fn opens_table(rows: &[StringRecord], at: usize) -> bool {
    let is_job = |cell| Meaning::of(cell) == Meaning::Unknown && contents::names_a_job(cell);
    rows[..at].iter().all(|above| filled(above) < filled(&rows[at]).max(3)) && !rows[at].iter().any(is_job)
}

/// A header of unknown names: the first full row, if it has words where the rows below have numbers or addresses.
fn by_contrast(rows: &[StringRecord]) -> Option<usize> {
    let top = &rows[..rows.len().min(TITLE_ROWS)];
    let widest = top.iter().map(filled).max()?;
    let at = top.iter().position(|cells| filled(cells) >= widest.min(3))?;
    let below = |column| Contents::new(rows[at + 1..].iter().filter_map(|cells| cells.get(column)));
    let is_data = |cell| contents::is_datum(cell) || contents::names_a_job(cell);
    let heads_data =
        |(column, name): (usize, &str)| !is_blank(name) && below(column).mostly(contents::is_datum);
    let hinted = rows[at].iter().filter(|name| Meaning::of(name).field().is_some()).count();
    (!rows[at].iter().any(is_data) && (hinted > 1 || rows[at].iter().enumerate().any(heads_data)))
        .then_some(at)
}
