//! An impact table, for a terminal.

use shortlist_report::Impact;

use crate::terminal::{self, plain};

pub(super) fn lines(impact: &Impact) -> Vec<String> {
    let rows: Vec<_> = impact.groups.iter().map(|group| group.cells().to_vec()).collect();
    let names = ["Group", ">People", ">Shortlisted", ">Ratio", ">Starred", ">Ratio", "Note"];
    let title =
        format!("Impact by {}, with each rate as a ratio to the best group's:", plain(&impact.column));
    [title].into_iter().chain(terminal::table(&names, &rows, None)).collect()
}
