//! Text and tables for a terminal.

use comfy_table::{CellAlignment, ColumnConstraint, ContentArrangement, Row, Table, Width, presets};
use shortlist_domain::words::tidy;

/// The most characters shown of one cell.
const CELL_CHARS: usize = 110;

/// `text` with nothing that a terminal would obey: no control character, and no change of direction.
pub fn plain(text: &str) -> String {
    tidy(&text.replace(|c| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}'), ""))
}

/// [`plain`] of `text`, cut to `most` characters.
pub fn clipped(text: &str, most: usize) -> String {
    let text = plain(text);
    match text.char_indices().nth(most.saturating_sub(1)) {
        Some((end, last)) if end + last.len_utf8() < text.len() => format!("{}…", text[..end].trim_end()),
        _ => text,
    }
}

/// 1204 as "1,204".
pub fn count(number: usize) -> String {
    indicatif::HumanCount(number as u64).to_string()
}

/// "1 row", or "1,204 rows".
pub fn counted(number: usize, noun: &str) -> String {
    format!("{} {noun}{}", count(number), if number == 1 { "" } else { "s" })
}

/// The width of the terminal on standard output, if it is one.
pub fn width() -> Option<usize> {
    Table::new().width().map(usize::from).filter(|&width| width > 0)
}

/// The lines of a table: one for its header, and one for each row. A column whose name starts with `>` is set to
/// the right and never cut; the others are cut to fit `width`. An empty column is left out.
pub fn table(names: &[&str], rows: &[Vec<String>], width: Option<usize>) -> Vec<String> {
    let shown = |at: &usize| rows.is_empty() || rows.iter().any(|row| !row[*at].is_empty());
    let shown: Vec<usize> = (0..names.len()).filter(shown).collect();
    let line = |cell: &dyn Fn(usize) -> String| {
        let mut line = Row::from(shown.iter().map(|&at| cell(at)));
        line.max_height(1);
        line
    };
    let mut table = Table::new();
    table.load_style(presets::NOTHING).force_no_tty().set_truncation_indicator("…");
    table.set_header(line(&|at| names[at].trim_start_matches('>').to_owned()));
    table.add_rows(rows.iter().map(|row| line(&|at| clipped(&row[at], CELL_CHARS))));
    if let Some(width) = width {
        // No cell holds this delimiter, so a cell is cut where the room ends and not at a word.
        table
            .set_content_arrangement(ContentArrangement::Dynamic)
            .set_width(width as u16)
            .set_delimiter('\0');
    }
    for (column, &at) in table.column_iter_mut().zip(&shown) {
        if names[at].starts_with('>') {
            column.set_constraint(ColumnConstraint::ContentWidth).set_cell_alignment(CellAlignment::Right);
        } else if width.is_some() && matches!(names[at], "Location" | "Name") {
            column.set_constraint(ColumnConstraint::UpperBoundary(Width::Percentage(22)));
        }
    }
    table.lines().map(|line| line.trim_end().to_owned()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_narrow_table_keeps_one_line_for_each_row() {
        let rows = [
            vec!["1000".into(), "long\n".repeat(30), String::new()],
            vec!["2".into(), "人事".repeat(30), String::new()],
        ];
        let lines = table(&[">#", "Headline", "Location"], &rows, Some(30));
        assert_eq!(lines[..2], ["    #  Headline", " 1000  long long long long l…"]);
        assert_eq!(lines.len(), 3);
    }
}
