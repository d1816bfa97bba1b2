//! Which lines of a ranking an answer is about.

use std::ops::Range;

use jiff::Timestamp;
use shortlist_domain::{Filter, Ranking, Removal, Screen, Status};

use super::view::View;
use crate::{
    Counts,
    error::Result,
    store::compute,
    stored::{ranking::Whole, snapshot::Merged, tombstone::Erased},
};

/// How many of those below the cut-off are suggested for a second look.
const SECOND_LOOKS: usize = 5;

/// What an answer is narrowed to. The default is everyone.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Narrowing {
    /// Those with any of these statuses; if empty, with any.
    pub statuses: Vec<Status>,
    /// Those who pass this filter, beside the role's own.
    pub filter: Filter,
    /// Those who first came at this time or later.
    pub since: Option<Timestamp>,
    /// Those with these words in their headline, name or location.
    pub search: Option<String>,
    /// Whether the search looks only at what a blind review shows.
    pub blind: bool,
    /// Those on whom recruiters disagree.
    pub disputed: bool,
    /// A few from below the cut-off, so that stars cannot narrow the search unchecked.
    pub second_look: bool,
}

impl Narrowing {
    pub(crate) fn wants(&self, status: Status) -> bool {
        self.statuses.is_empty() || self.statuses.contains(&status)
    }

    fn needs_the_pool(&self) -> bool {
        *self != Self { statuses: self.statuses.clone(), blind: self.blind, ..Self::default() }
    }
}

pub struct Selection {
    positions: Positions,
    /// Of those who pass all but the narrowing by status.
    pub counts: Counts,
    /// What the narrowing's filter removed.
    pub removed: Vec<Removal>,
}

enum Positions {
    Runs(Vec<Range<usize>>),
    Each(Vec<u32>),
}

impl Selection {
    /// The selected positions in the ranking, from `start` on.
    pub fn from(&self, start: usize) -> Box<dyn Iterator<Item = usize> + Send + '_> {
        match &self.positions {
            Positions::Runs(runs) => Box::new(runs.iter().flat_map(move |run| run.start.max(start)..run.end)),
            Positions::Each(each) => Box::new(
                each[each.partition_point(|&at| (at as usize) < start)..].iter().map(|&at| at as usize),
            ),
        }
    }
}

impl View {
    /// Narrowing by status alone reads nothing, since each status is one run of the ranking.
    pub async fn select(&mut self, narrowing: &Narrowing) -> Result<Selection> {
        if !narrowing.needs_the_pool() && self.erased.is_empty() {
            let counts = self.head.counts;
            let runs =
                Status::ALL.into_iter().filter(|&it| narrowing.wants(it)).map(|it| counts.positions(it));
            return Ok(Selection { positions: Positions::Runs(runs.collect()), counts, removed: Vec::new() });
        }
        narrowing.filter.validate()?;
        narrowing.filter.check_columns(&self.snapshot.head.columns)?;
        let (merged, whole) = (self.snapshot.whole().await?, self.whole().await?);
        let (narrowing, erased) = (narrowing.clone(), self.erased.clone());
        Ok(compute(move || scan(&merged, &whole, &narrowing, &erased)).await)
    }
}

fn scan(merged: &Merged, whole: &Whole, narrowing: &Narrowing, erased: &Erased) -> Selection {
    let pool = &merged.pool;
    let (mut passes, removed) = Screen::new(&narrowing.filter, &pool.columns).apply(pool);
    let mut keep = |wanted: &dyn Fn(usize) -> bool| {
        passes.iter_mut().enumerate().for_each(|(place, passes)| *passes = *passes && wanted(place));
    };
    if let Some(query) = &narrowing.search {
        let found = if narrowing.blind { pool.search_blind(query) } else { pool.search(query) };
        keep(&|place| found[place]);
    }
    if let Some(since) = narrowing.since {
        keep(&|place| merged.head.origin(&pool.candidates[place]).at >= since);
    }
    if narrowing.disputed {
        keep(&|place| {
            whole.head.standings.get(&(place as u32)).is_some_and(|standing| standing.is_disputed())
        });
    }
    if narrowing.second_look {
        let entries = whole.lines.iter().map(|line| line.entry).collect();
        let positions = Ranking { entries, cutoff: whole.head.cutoff }.second_look(SECOND_LOOKS);
        keep(&|place| positions.iter().any(|&at| whole.lines[at].entry.candidate as usize == place));
    }
    if !erased.is_empty() {
        keep(&|place| !erased.covers(&pool.candidates[place].row));
    }

    let (mut counts, mut each) = (Counts::default(), Vec::new());
    for (line, position) in
        whole.lines.iter().zip(0..).filter(|(line, _)| passes[line.entry.candidate as usize])
    {
        counts.add(line.entry.status, 1);
        each.extend(narrowing.wants(line.entry.status).then_some(position));
    }
    Selection { positions: Positions::Each(each), counts, removed }
}
