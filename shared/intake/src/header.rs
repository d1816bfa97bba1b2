//! Finding a table's header, below any titles.

use std::{collections::BTreeMap, ops::ControlFlow};

use csv::StringRecord;
use foldhash::HashSet;
use shortlist_domain::{
    Field,
    words::{is_blank, tidy},
};

use crate::{
    Refusal,
    contents::{self, Contents},
    grid::{Grid, MAX_COLUMNS},
    names::{Meaning, squash},
    vocabulary::VAGUE,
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
        let named = Named::find(&rows, choices);
        let Some(at) = named.map(|named| named.at).or_else(|| by_contrast(&rows)) else {
            return Ok(Some(Self { table, is_text, row: 0, names: Vec::new(), known: 0, sample: rows }));
        };
        let sample = rows.split_off(at + 1);
        let (names, known) = (rows[at].iter().map(tidy).collect(), named.map_or(0, |named| named.known));
        Ok(Some(Self { table, is_text, row: numbers[at], names, known, sample }))
    }

    pub(crate) fn same_as(&self, other: &Self) -> bool {
        let names = |head: &Self| head.names.iter().map(|name| squash(name)).collect::<Vec<_>>();
        self.table == other.table || self.row > 0 && names(self) == names(other)
    }

    pub(crate) fn contents(&self, column: usize) -> Contents<'_> {
        Contents::new(self.sample.iter().filter_map(|cells| cells.get(column)))
    }
}

/// A row that holds names that we know, or that the user chose.
#[derive(Clone, Copy)]
pub(crate) struct Named {
    pub(crate) at: usize,
    /// Whether one of them names something to score.
    pub(crate) scored: bool,
    /// How many different ones there are.
    pub(crate) known: usize,
    filled: usize,
}

impl Named {
    /// The header among the first of `rows`. A title can hold such names too ("Position:"), and so can a
    /// candidate's row ("LinkedIn", "Owner"), so a later row must do clearly better to displace an earlier one.
    pub(crate) fn find(rows: &[StringRecord], choices: &BTreeMap<Field, String>) -> Option<Self> {
        let named = (0..rows.len().min(TITLE_ROWS)).filter_map(|at| Self::of(rows, at, choices));
        named.reduce(|best, next| {
            let better = (next.known, next.filled) > (best.known, best.filled);
            let wider = next.filled > best.filled && (!best.scored || best.filled == 2 && next.known > 2);
            if next.scored && !best.scored || better && (next.scored || wider) { next } else { best }
        })
    }

    fn of(rows: &[StringRecord], at: usize, choices: &BTreeMap<Field, String>) -> Option<Self> {
        let (mut names, mut scored, mut data, mut jobs) = (HashSet::default(), false, 0, false);
        for cell in rows[at].iter().map(str::trim).filter(|cell| !cell.is_empty()).take(MAX_COLUMNS) {
            let (meaning, name) = (Meaning::of(cell), squash(cell));
            let chosen = !name.is_empty() && choices.values().any(|choice| squash(choice) == name);
            if chosen || meaning.is_known() {
                scored |=
                    chosen || matches!(meaning, Meaning::Named(Field::Headline | Field::Title, VAGUE..));
                names.insert(name);
            } else if contents::is_address(cell) {
                return None;
            } else {
                data += usize::from(contents::is_datum(cell));
                jobs |= meaning == Meaning::Unknown && contents::names_a_job(cell);
            }
        }
        let (known, filled) = (names.len(), filled(&rows[at]));
        let widest_above = rows[..at].iter().map(self::filled).max().unwrap_or(0);
        let plausible = match scored {
            true => known > 1 || !jobs && widest_above < filled.max(3),
            false => widest_above < filled && (known > 2 || !jobs && known * 2 >= filled),
        };
        (plausible && known > data.min(1)).then_some(Self { at, scored, known, filled })
    }
}

/// How many cells there are up to the last that holds something.
pub(crate) fn width(cells: &StringRecord) -> Result<usize, Refusal> {
    let width = cells.len() - cells.iter().rev().take_while(|cell| cell.trim().is_empty()).count();
    if width > MAX_COLUMNS { Err(Refusal::TooWide) } else { Ok(width) }
}

fn filled(cells: &StringRecord) -> usize {
    cells.iter().filter(|cell| !cell.trim().is_empty()).count()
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
