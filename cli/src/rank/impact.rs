//! An impact table, for a terminal.

use shortlist_report::{Impact, ImpactGroup, ImpactRate};

use crate::terminal::{self, count, plain};

pub(super) fn lines(impact: &Impact) -> Vec<String> {
    let rows: Vec<_> = impact.groups.iter().map(row).collect();
    let names = ["Group", ">People", ">Shortlisted", ">Ratio", ">Starred", ">Ratio", "Note"];
    let title =
        format!("Impact by {}, with each rate as a ratio to the best group's:", plain(&impact.column));
    [title].into_iter().chain(terminal::table(&names, &rows, None)).collect()
}

fn row(group: &ImpactGroup) -> Vec<String> {
    let rate = |rate: &ImpactRate| format!("{} ({:.0}%)", count(rate.count), rate.rate * 100.0);
    // Rounded down, so that a flagged ratio never shows as 0.80.
    let ratio = |rate: &ImpactRate| {
        rate.ratio.map_or(String::new(), |ratio| format!("{:.2}", (ratio * 100.0 + 1e-9).floor() / 100.0))
    };
    let notes = [
        (group.shortlisted.flagged, "shortlist under four fifths"),
        (group.starred.flagged, "stars under four fifths"),
        (group.value.is_none(), "not compared"),
        (group.value.is_some() && group.small, "small group"),
    ];
    vec![
        group.value.clone().unwrap_or("(unknown)".into()),
        count(group.candidates),
        rate(&group.shortlisted),
        ratio(&group.shortlisted),
        rate(&group.starred),
        ratio(&group.starred),
        notes.iter().filter(|(holds, _)| *holds).map(|(_, note)| *note).collect::<Vec<_>>().join("; "),
    ]
}
