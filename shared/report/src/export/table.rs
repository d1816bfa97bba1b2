//! What an export holds, in any format.

use std::borrow::Cow;

use shortlist_domain::{Candidate, Column, DecisionKind, Field, Fit, Status, words::is_blank};
use shortlist_intake::{is_plain_headline, own};

use crate::Listed;

pub(super) struct Table<'a> {
    pub(super) columns: Vec<(String, Source)>,
    pub(super) lines: Vec<Line<'a>>,
}

/// Where a column's values come from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Source {
    Cell(usize),
    /// The pool's id column, if it has one. A row's number fills each gap, or the rows would change identity.
    Id(Option<usize>),
    /// The text that was scored. The pool's column for it, if this is that column.
    Headline(Option<usize>),
    Fit,
    Rank,
    Status,
    Reason,
    Key,
    Decision,
    Note,
    Revision(u64),
}

pub(super) enum Value<'a> {
    Text(Cow<'a, str>),
    Count(u64),
    Fit(f32),
}

/// What is kept of a [`Listed`] until the columns are known.
pub(super) struct Line<'a> {
    rank: usize,
    candidate: &'a Candidate,
    fit: Fit,
    status: Status,
    reason: String,
    decision: Option<DecisionKind>,
    note: Option<&'a str>,
}

impl<'a> Table<'a> {
    pub(super) fn new(
        pool: &[Column],
        chosen: &[usize],
        revision: Option<u64>,
        lines: Vec<Line<'a>>,
    ) -> Self {
        let mut columns: Vec<(String, Source)> = Vec::new();
        let has = |columns: &[(String, Source)], wanted| columns.iter().any(|&(_, source)| source == wanted);
        for (at, Column { name, field, .. }) in chosen.iter().filter_map(|&at| Some((at, pool.get(at)?))) {
            let source = match field {
                Some(Field::Id) => Source::Id(Some(at)),
                Some(Field::Headline) => Source::Headline(Some(at)),
                _ => Source::Cell(at),
            };
            let empty = || lines.iter().all(|line| line.candidate.row.cells.get(at).trim().is_empty());
            columns.push(if name.eq_ignore_ascii_case(own::FIT) && !has(&columns, Source::Fit) && empty() {
                (name.clone(), Source::Fit)
            } else if own::clashes(name) {
                (format!("{name}{}", own::ORIGINAL), source)
            } else {
                (name.clone(), source)
            });
        }

        // Without these two, the export would not read as its original did.
        let names: Vec<&str> = columns.iter().map(|(name, _)| name.as_str()).collect();
        let headline = columns.iter().position(|(_, source)| matches!(source, Source::Headline(_)));
        if headline.is_some_and(|at| !is_plain_headline(&names, at)) {
            columns.push((own::HEADLINE.into(), Source::Headline(None)));
        }
        if pool.iter().all(|column| column.field != Some(Field::Id)) {
            columns.push((own::ID.into(), Source::Id(None)));
        }
        for added in [own::HEADLINE, own::ID] {
            let mut namesakes: Vec<_> =
                columns.iter_mut().filter(|(name, _)| name.eq_ignore_ascii_case(added)).collect();
            if namesakes
                .pop()
                .is_some_and(|(_, source)| matches!(source, Source::Headline(None) | Source::Id(None)))
            {
                namesakes.into_iter().for_each(|(name, _)| name.push_str(own::ORIGINAL));
            }
        }

        if !has(&columns, Source::Fit) {
            columns.push((own::FIT.into(), Source::Fit));
        }
        let added =
            [Source::Rank, Source::Status, Source::Reason, Source::Key, Source::Decision, Source::Note];
        columns.extend(own::ADDED.map(String::from).into_iter().zip(added));
        columns.extend(revision.map(|revision| (own::REVISION.into(), Source::Revision(revision))));
        Self { columns, lines }
    }
}

impl<'a> From<Listed<'a>> for Line<'a> {
    fn from(listed: Listed<'a>) -> Self {
        let Listed { rank, candidate, fit, status, decision, note, .. } = listed;
        Self { rank, candidate, fit, status, reason: listed.reason(), decision, note }
    }
}

impl Line<'_> {
    pub(super) fn value(&self, source: Source) -> Value<'_> {
        let row = &self.candidate.row;
        let typed = |at: Option<usize>| at.map(|at| row.cells.get(at)).filter(|cell| !is_blank(cell));
        Value::Text(Cow::Borrowed(match source {
            Source::Fit => return Value::Fit(self.fit.get()),
            Source::Rank => return Value::Count(self.rank as u64),
            Source::Revision(revision) => return Value::Count(revision),
            Source::Key => return Value::Text(self.candidate.key.to_string().into()),
            Source::Cell(at) => row.cells.get(at),
            Source::Id(at) => typed(at).unwrap_or(&row.id),
            Source::Headline(at) => typed(at).unwrap_or(&row.headline),
            Source::Status => self.status.name(),
            Source::Reason => &self.reason,
            Source::Note => self.note.unwrap_or_default(),
            Source::Decision => self.decision.map_or("", decision_name),
        }))
    }
}

pub(super) fn decision_name(kind: DecisionKind) -> &'static str {
    match kind {
        DecisionKind::Star => "star",
        DecisionKind::Reject => "reject",
        DecisionKind::Unavailable => "unavailable",
    }
}
