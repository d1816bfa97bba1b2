//! The form of our own exports, which both the writer and the reader must know.

use std::borrow::Cow;

/// The column that an export fills in, or adds.
pub const FIT: &str = "fit";
/// The column that an export adds where the pool has no ids, so that its rows keep their numbers.
pub const ID: &str = "id";
/// The column that an export adds where the name of the scored one would not single it out.
pub const HEADLINE: &str = "headline";
/// The columns that every export adds, in order.
pub const ADDED: [&str; 6] = ["rank", "status", "reason", "key", "decision", "note"];
/// The column that an export of a role adds after them.
pub const REVISION: &str = "revision";
/// Follows the name of a file's own column where ours has taken it.
pub const ORIGINAL: &str = " (original)";

/// `cell` as a CSV must hold it, so that a spreadsheet shows it and does not run it.
pub fn escape(cell: &str) -> Cow<'_, str> {
    if could_run(cell) { format!("'{cell}").into() } else { cell.into() }
}

/// What [`escape`] was given.
pub(crate) fn unescape(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|rest| could_run(rest)).unwrap_or(cell)
}

fn could_run(cell: &str) -> bool {
    let signed = cell.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    signed || cell.starts_with(['\t', '\r'])
}

/// Whether a column called `name` would be taken for one of ours.
pub fn clashes(name: &str) -> bool {
    let name = name.trim_end_matches(ORIGINAL);
    ADDED.iter().chain(&[FIT, REVISION]).any(|ours| name.eq_ignore_ascii_case(ours))
}

/// The header of one of our exports.
pub(crate) struct Export {
    /// Where our fit stands.
    fit: Option<usize>,
    /// Whether the file's own fit stands beside it.
    original_fit: bool,
}

impl Export {
    /// A reviewer may have deleted a column or two, so most of ours are enough.
    pub(crate) fn recognise(names: &[String]) -> Option<Self> {
        let ours = ADDED.iter().filter(|ours| names.iter().any(|name| name == *ours)).count();
        let is_fit = |name: &str| name.eq_ignore_ascii_case(FIT);
        (ours >= ADDED.len() - 2 && names.iter().any(|name| name == "key")).then(|| Self {
            fit: names.iter().position(|name| is_fit(name)),
            original_fit: names.iter().any(|name| name.strip_suffix(ORIGINAL).is_some_and(is_fit)),
        })
    }

    /// The name that the column at `at` had before the export. `None` for one that the export added.
    pub(crate) fn original_name<'a>(&self, at: usize, name: &'a str) -> Option<&'a str> {
        if self.fit == Some(at) {
            (!self.original_fit).then_some(name)
        } else if clashes(name) {
            name.strip_suffix(ORIGINAL)
        } else {
            Some(unescape(name))
        }
    }

    pub(crate) fn original_cell<'a>(&self, at: usize, cell: &'a str) -> &'a str {
        if self.fit == Some(at) { "" } else { unescape(cell) }
    }
}
