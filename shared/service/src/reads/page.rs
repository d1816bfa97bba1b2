//! A page of a ranking, and one candidate in it.

use std::{fmt, str::FromStr};

use shortlist_domain::{Column, Cutoff, Filter, Key, Removal, Status};

use super::view::{self, View};
use crate::{Counts, Error, Name, Narrowing, Shown, Store, error::Result, store::retrying};

/// The most rows on a page.
pub const MOST_ROWS: usize = 1_000;

/// Where the next page starts: a position in one revision, so that pages never mix two.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cursor {
    revision: u64,
    position: usize,
}

impl fmt::Display for Cursor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}", self.revision, self.position)
    }
}

impl FromStr for Cursor {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let parts = text
            .split_once('-')
            .and_then(|(revision, position)| revision.parse().ok().zip(position.parse().ok()));
        let (revision, position) =
            parts.ok_or_else(|| Error::Invalid("a cursor is the \"next\" of a page".into()))?;
        Ok(Self { revision, position })
    }
}

/// Which page.
#[derive(Clone, Debug)]
pub struct Request {
    /// Of whom.
    pub narrowing: Narrowing,
    /// From where; `None` for the top of the latest ranking.
    pub cursor: Option<Cursor>,
    /// How many rows.
    pub limit: usize,
    /// A revision to wait for, 20 seconds at most.
    pub after: Option<u64>,
}

/// Some rows of one revision.
#[derive(Clone, Debug, Default)]
pub struct Page {
    /// The revision shown; 0 before the role's first ranking.
    pub revision: u64,
    /// The role's own revision. Where it is higher, a newer ranking is on its way.
    pub latest_revision: u64,
    /// How many rows all pages have.
    pub total: usize,
    /// How many have each status, among those whom the rest of the narrowing lets through.
    pub counts: Counts,
    /// The cut-off.
    pub cutoff: Cutoff,
    /// What each condition removed: the role's, then the narrowing's.
    pub removed: Vec<Removal>,
    /// The pool's columns.
    pub columns: Vec<Column>,
    /// The rows.
    pub rows: Vec<Shown>,
    /// Where the next page starts, if there is one.
    pub next: Option<Cursor>,
}

impl Page {
    /// Leaves the rows from `keep` on to the next page.
    pub fn truncate(&mut self, keep: usize) {
        if let Some(row) = self.rows.get(keep) {
            self.next = Some(Cursor { revision: self.revision, position: row.listed().rank - 1 });
            self.rows.truncate(keep);
        }
    }
}

/// One page.
pub async fn read(store: &Store, role: &Name, request: &Request) -> Result<Page> {
    let Request { narrowing, cursor, limit, after } = request;
    if !(1..=MOST_ROWS).contains(limit) {
        return Err(Error::Invalid(format!("limit is from 1 to {MOST_ROWS}")));
    }
    retrying(|| async {
        let heads = view::wait_for(store, role, *after).await?;
        let latest_revision = heads.revision();
        let mut view = match cursor {
            Some(cursor) => View::at(store, heads, cursor.revision).await?,
            None if heads.kept().is_empty() => return Ok(Page { latest_revision, ..Page::default() }),
            None => View::latest(store, heads).await?,
        };
        let (revision, selection) = (view.head.revision, view.select(narrowing).await?);
        let mut positions: Vec<usize> =
            selection.from(cursor.map_or(0, |it| it.position)).take(limit + 1).collect();
        let next = positions
            .drain(positions.len().min(*limit)..)
            .next()
            .map(|position| Cursor { revision, position });
        let wanted = Status::ALL.into_iter().filter(|&status| narrowing.wants(status));
        Ok(Page {
            revision,
            latest_revision,
            total: wanted.map(|status| selection.counts.of(status)).sum(),
            counts: selection.counts,
            cutoff: view.head.cutoff,
            removed: [&view.head.removed[..], &selection.removed].concat(),
            columns: view.snapshot.head.columns.clone(),
            rows: view.show(&positions, &narrowing.filter).await?,
            next,
        })
    })
    .await
}

/// One candidate, by their key or an old one; with the revision shown and the pool's columns.
pub async fn candidate(
    store: &Store,
    role: &Name,
    key: Key,
    after: Option<u64>,
) -> Result<(Shown, u64, Vec<Column>)> {
    retrying(|| async {
        let heads = view::wait_for(store, role, after).await?;
        if heads.kept().is_empty() {
            return Err(Error::no_candidate());
        }
        let view = View::latest(store, heads).await?;
        let place = view.snapshot.place(key).await?.ok_or_else(Error::no_candidate)?;
        let position = view.whole().await?.lines.iter().position(|line| line.entry.candidate == place);
        let shown = view.show(position.as_slice(), &Filter::default()).await?.pop();
        let shown =
            shown.filter(|it| !view.erased.covers(&it.candidate.row)).ok_or_else(Error::no_candidate)?;
        Ok((shown, view.head.revision, view.snapshot.head.columns.clone()))
    })
    .await
}
