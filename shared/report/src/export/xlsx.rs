//! An export as a workbook.

use rust_xlsxwriter::{DataValidation, Format, Workbook, XlsxError};
use shortlist_domain::DecisionKind;

use super::table::{Source, Table, Value, decision_name};

/// The most UTF-16 units that Excel holds in a cell.
const CELL_UNITS: usize = 32_767;
/// Excel shows a longer number in scientific notation.
const NUMBER_DIGITS: usize = 11;

pub(super) fn write(table: &Table) -> Result<Vec<u8>, XlsxError> {
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet_with_constant_memory()?.set_name("Ranking")?;
    let (bold, two_places) = (Format::new().set_bold(), Format::new().set_num_format("0.00"));
    let last_row = table.lines.len() as u32;
    for (column, (name, source)) in (0..).zip(&table.columns) {
        sheet.write_string_with_format(0, column, fitted(name), &bold)?;
        let widths = table.lines.iter().take(100).map(|line| match line.value(*source) {
            Value::Text(text) => text.chars().count(),
            _ => 0,
        });
        let least =
            if matches!(source, Source::Decision | Source::Note) { 14 } else { name.chars().count() + 3 };
        sheet.set_column_width(column, (widths.fold(least, usize::max).min(60) + 1) as f64)?;
        if *source == Source::Decision && last_row > 0 {
            let kinds =
                [DecisionKind::Star, DecisionKind::Reject, DecisionKind::Unavailable].map(decision_name);
            // The list only suggests: "yes" and "x" are read too.
            let choices = DataValidation::new().allow_list_strings(&kinds)?.show_error_message(false);
            sheet.add_data_validation(1, column, last_row, column, &choices)?;
        }
    }
    sheet.set_freeze_panes(1, 0)?.autofilter(0, 0, last_row, table.columns.len() as u16 - 1)?;

    for (row, line) in (1..).zip(&table.lines) {
        for (column, &(_, source)) in (0..).zip(&table.columns) {
            match line.value(source) {
                Value::Text(text) if text.is_empty() => continue,
                Value::Text(text) => match whole_number(&text) {
                    Some(number) => sheet.write_number(row, column, number),
                    // A string cell is never a formula, whatever it starts with.
                    None => sheet.write_string(row, column, fitted(&text)),
                },
                Value::Count(count) => sheet.write_number(row, column, count as f64),
                Value::Fit(fit) => sheet.write_number_with_format(
                    row,
                    column,
                    (f64::from(fit) * 1e4).round() / 1e4,
                    &two_places,
                ),
            }?;
        }
    }
    workbook.save_to_buffer()
}

/// The number that Excel would show as exactly `text`, so that its column sorts as numbers.
fn whole_number(text: &str) -> Option<f64> {
    let plain = text.len() <= NUMBER_DIGITS && text.bytes().all(|byte| byte.is_ascii_digit());
    (plain && (text == "0" || !text.starts_with('0'))).then(|| text.parse().ok()).flatten()
}

/// `text`, cut short with an ellipsis if a cell cannot hold it.
fn fitted(text: &str) -> String {
    if text.len() <= CELL_UNITS || text.encode_utf16().count() <= CELL_UNITS {
        return text.into();
    }
    let mut units = 0;
    let kept = text.chars().take_while(|c| {
        units += c.len_utf16();
        units < CELL_UNITS
    });
    kept.chain(['…']).collect()
}
