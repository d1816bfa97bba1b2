//! An export that comes back with its decision column filled in.

use std::{collections::BTreeMap, ops::ControlFlow, sync::LazyLock};

use shortlist_domain::{
    DecisionKind, Field, Key, limits,
    words::{fold, is_blank, tidy},
};

use crate::{
    Refusal,
    grid::Grid,
    header::Head,
    names::{Meaning, Words, squash},
    own,
    rows::without_zero_fraction,
};

#[rustfmt::skip]
static WORDS: LazyLock<[(DecisionKind, Words); 3]> = LazyLock::new(|| [
    (DecisionKind::Star, Words::new("star, starred, yes, y, x, true, 1, ok, okay, yep, yes please, strong yes, keep, good, \
        accept, accepted, approve, approved, interview, shortlist, ja, oui, sí, sim, evet, tak, да, 是, はい, wahr, \
        vrai, verdadero")),
    (DecisionKind::Reject, Words::new("reject, rejected, no, n, false, 0, nope, no thanks, strong no, not a fit, no fit, \
        decline, drop, nein, non, não, nee, nej, nei, nie, hayır, нет, 否, いいえ, falsch, faux, falso")),
    (DecisionKind::Unavailable, Words::new("unavailable, not available, u, not interested, withdrew, withdrawn, \
        hired elsewhere, indisponible, no disponible, nicht verfügbar")),
]);

/// What a decision cell says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    /// Nothing.
    Blank,
    /// A decision.
    Kind(DecisionKind),
    /// Something else, such as "maybe".
    Unclear,
}

impl Mark {
    /// Reads a cell. An `x` is a tick, and so a yes; a drawn cross (✗) is a no.
    pub fn of(cell: &str) -> Self {
        let cell = without_zero_fraction(own::unescape(cell.trim()));
        let only =
            |signs: &str| cell.chars().all(|c| signs.contains(c) || matches!(c, '\u{fe0f}' | '🏻'..='🏿'));
        if cell.is_empty() {
            Self::Blank
        } else if only("✓✔☑✅√☒★☆⭐🌟👍*+") {
            Self::Kind(DecisionKind::Star)
        } else if only("✗✘❌❎👎🚫") {
            Self::Kind(DecisionKind::Reject)
        } else if only("☐-–—") {
            Self::Blank
        } else if cell.contains(['?', '-']) && cell.contains(|c: char| c == '?' || c.is_numeric())
            || fold(cell) == " "
        {
            Self::Unclear
        } else {
            WORDS
                .iter()
                .find(|(_, words)| words.has(cell))
                .map_or(Self::Unclear, |&(kind, _)| Self::Kind(kind))
        }
    }
}

/// One row of a sheet of decisions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SheetDecision {
    /// Its number as a spreadsheet shows it.
    pub row: usize,
    /// The candidate's key, if the cell holds one.
    pub key: Option<Key>,
    /// The file's own id for them.
    pub id: Option<String>,
    /// What was decided.
    pub mark: Mark,
    /// The note beside it.
    pub note: Option<String>,
    /// The revision of the role that was exported.
    pub revision: Option<u64>,
}

/// Reads every row, marked or not, of each visible worksheet that has a `decision` column and a `key` or an id.
pub fn read_decisions(bytes: &[u8]) -> Result<Vec<SheetDecision>, Refusal> {
    let choices = BTreeMap::new();
    let mut grid = Grid::open(bytes, &choices)?;
    let mut decisions = None;
    for head in Head::find_all(&mut grid, &choices)? {
        let called = |names: &[&str]| {
            names.iter().find_map(|name| head.names.iter().rposition(|header| squash(header) == *name))
        };
        let ids =
            head.names.iter().enumerate().rev().filter_map(|(at, name)| match Meaning::of(name).field() {
                Some((Field::Id, strength)) => Some((at, strength)),
                _ => None,
            });
        let id = ids.max_by_key(|&(_, strength)| strength).map(|(at, _)| at);
        let (key, note, revision) = (called(&["key"]), called(&["note", "notes"]), called(&[own::REVISION]));
        let mark = called(&["decision", "verdict"]);
        if mark.is_none() || key.or(id).is_none() {
            continue;
        }
        let decisions: &mut Vec<SheetDecision> = decisions.get_or_insert_default();
        grid.walk(head.table, &mut |row, cells| {
            let cell = |at: Option<usize>| {
                at.and_then(|at| cells.get(at))
                    .map(|cell| own::unescape(cell.trim()))
                    .filter(|cell| !cell.is_empty())
            };
            if row > head.row {
                decisions.push(SheetDecision {
                    row,
                    key: cell(key).and_then(|key| key.parse().ok()),
                    id: cell(id).filter(|id| !is_blank(id)).map(|id| tidy(without_zero_fraction(id))),
                    mark: cell(mark).map_or(Mark::Blank, Mark::of),
                    note: cell(note).map(Into::into),
                    revision: cell(revision)
                        .and_then(|revision| without_zero_fraction(revision).parse().ok()),
                });
            }
            if decisions.len() > limits::POOL_CANDIDATES {
                return Err(Refusal::TooManyRows);
            }
            Ok(ControlFlow::Continue(()))
        })?;
    }
    decisions.ok_or(Refusal::NoDecisions)
}
