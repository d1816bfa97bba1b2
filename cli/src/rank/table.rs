//! A ranking for people to read.

use std::{
    collections::HashMap,
    io::{self, Write},
};

use shortlist_domain::Status;
use shortlist_report::Listed;

use super::{Search, impact};
use crate::{
    method::Name,
    terminal::{self, clipped, count, counted, plain},
};

/// How wide a line of reasons may be where there is no terminal to fit.
const WIDE: usize = 200;
/// The least change in fit that is worth a mention.
const NOTABLE_SHIFT: f32 = 0.005;

/// One line of the table, which also stands for the look-alikes below it.
struct Line<'a> {
    listed: Listed<'a>,
    look_alikes: Vec<&'a str>,
}

pub(super) fn write(
    out: &mut dyn Write,
    search: &Search,
    top: usize,
    width: Option<usize>,
) -> io::Result<()> {
    let shortlist = fold_look_alikes(search, 0..search.shortlisted(), top);
    let second_look = fold_look_alikes(search, search.second_look().into_iter(), usize::MAX);
    let rows: Vec<_> = shortlist.iter().chain(&second_look).map(|line| cells(&line.listed)).collect();
    let mut texts =
        terminal::table(&[">#", ">Fit", ">Id", "Headline", "Name", "Location"], &rows, width).into_iter();
    let header = texts.next().unwrap_or_default();
    let indent = header.find("Headline").unwrap_or_default();
    let mut section = |out: &mut dyn Write, lines: &[Line]| {
        lines.iter().zip(&mut texts).try_for_each(|(line, text)| {
            let room = width.unwrap_or(WIDE).saturating_sub(indent + 2);
            match clipped(&why(line, search), room).as_str() {
                "" => writeln!(out, "{text}"),
                why => writeln!(out, "{text}\n{:indent$}└ {why}", ""),
            }
        })
    };

    writeln!(out, "\nRole: {}\n\n{header}", plain(&search.keywords.join(", or ")))?;
    section(out, &shortlist)?;
    let shown: usize = shortlist.iter().map(|line| 1 + line.look_alikes.len()).sum();
    if search.shortlisted() == 0 {
        writeln!(out, " No one is on the shortlist.")?;
    } else if shown < search.shortlisted() {
        let more = count(search.shortlisted() - shown);
        writeln!(
            out,
            " … {more} more on the shortlist: show them with --top, or everyone with --out FILE.xlsx"
        )?;
    }
    if !second_look.is_empty() {
        let rule = format!("── cut-off at fit {:.2} ", search.ranking.cutoff.fit.get());
        writeln!(out, "\n{rule:─<0$}\n\n From below it, for a second look:", width.unwrap_or(80).min(80))?;
        section(out, &second_look)?;
    }
    writeln!(out, "\n{}", summary(search).join("\n"))
}

/// Who stands where, what the cut-off and each filter cost, and the impact tables.
pub(super) fn summary(search: &Search) -> Vec<String> {
    let entries = &search.ranking.entries;
    let with = |status| entries.iter().filter(|entry| entry.status == status).count();
    let standings = Status::ALL.into_iter().filter(|&status| with(status) > 0).map(|status| {
        let name = match status {
            Status::BelowCutoff => "below the cut-off",
            Status::Filtered => "filtered out",
            _ => status.name(),
        };
        format!("{} {name}", count(with(status)))
    });
    let mut lines = vec![format!(
        "{}: {}.",
        counted(entries.len(), "candidate"),
        standings.collect::<Vec<_>>().join(", ")
    )];
    if with(Status::BelowCutoff) > 0 && search.methods.name == Name::Default {
        lines.push(shortlist_report::cutoff_estimate(search.ranking.cutoff));
        if search.ranking.cutoff.can_stop {
            lines.push(
                "Your run of rejections is long enough to confirm that recall, so the review can stop."
                    .into(),
            );
        }
    }
    let removals = search.removals.iter();
    lines.extend(
        removals.map(|removal| {
            format!("Filter: {} removed, {}.", count(removal.removed), plain(&removal.reason))
        }),
    );
    for table in &search.impacts {
        lines.push(String::new());
        lines.extend(impact::lines(table));
    }
    lines
}

/// Up to `most` lines for these positions.
fn fold_look_alikes(search: &Search, positions: impl Iterator<Item = usize>, most: usize) -> Vec<Line<'_>> {
    let mut lines: Vec<Line> = Vec::new();
    let mut firsts = HashMap::new();
    for position in positions {
        let entry = search.ranking.entries[position];
        let candidate = &search.pool.candidates[entry.candidate as usize];
        let group = candidate.look_alike.map(|group| (group, entry.status));
        if let Some(&first) = group.and_then(|group| firsts.get(&group)) {
            let first: &mut Line = &mut lines[first];
            first.look_alikes.push(&candidate.row.id);
        } else if lines.len() < most {
            firsts.extend(group.map(|group| (group, lines.len())));
            lines.push(Line { listed: search.listed(position), look_alikes: Vec::new() });
        }
    }
    lines
}

fn cells(listed: &Listed) -> Vec<String> {
    let row = &listed.candidate.row;
    let star = if listed.status == Status::Starred { "★ " } else { "" };
    let (name, location) = (row.name.clone().unwrap_or_default(), row.location.clone().unwrap_or_default());
    let fit = format!("{:.2}", listed.fit.get());
    vec![format!("{star}{}", listed.rank), fit, row.id.clone(), row.headline.clone(), name, location]
}

/// The reasons, without what the line above already says.
fn why(Line { listed, look_alikes }: &Line, search: &Search) -> String {
    let mut parts = Vec::new();
    if let Some(reasons) = &listed.reasons {
        let part = reasons.part.as_ref().filter(|part| **part != listed.candidate.row.headline);
        let words = [
            part.map(|part| format!("\"{}\"", clipped(part, 40))),
            reasons.occupation.as_ref().map(|occupation| format!("read as {occupation}")),
            reasons.part.is_none().then(|| "names no work".into()),
        ];
        parts.push(words.into_iter().flatten().collect::<Vec<_>>().join(" "));
        parts.retain(|part| !part.is_empty());
        if search.keywords.len() > 1 || parts.is_empty() {
            parts.push(format!("nearest to \"{}\"", reasons.keyword));
        }
        let notable = reasons.influences.iter().filter(|influence| influence.shift.abs() >= NOTABLE_SHIFT);
        parts.extend(notable.take(2).map(ToString::to_string));
    }
    parts.extend(search.rival.remark(search.ranking.entries[listed.rank - 1].candidate as usize));
    parts.extend(listed.screening.reasons.iter().cloned());
    parts.extend(listed.screening.unknown.iter().map(|field| format!("{field} unknown")));
    if !look_alikes.is_empty() {
        parts.push(format!("{}: {}", counted(look_alikes.len(), "look-alike"), look_alikes.join(", ")));
    }
    parts.join(" · ")
}
