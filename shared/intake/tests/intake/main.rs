//! Files as people save them, and what intake makes of them.

mod columns;
mod decisions;
mod forms;
mod fuzz;
mod limits;
mod rows;

use std::collections::BTreeMap;

use rust_xlsxwriter::Workbook;
use shortlist_intake::{Intake, Refusal};

fn read(file: impl AsRef<[u8]>) -> Result<Intake, Refusal> {
    shortlist_intake::read(file.as_ref(), &BTreeMap::new())
}

fn headlines(intake: &Intake) -> Vec<&str> {
    intake.sheet.rows.iter().map(|row| row.headline.as_str()).collect()
}

#[track_caller]
fn check(file: impl AsRef<[u8]>, expected: &[&str]) {
    assert_eq!(headlines(&read(file).unwrap()), expected);
}

/// A workbook with one worksheet for each text, whose cells are parted by `|`.
fn workbook(worksheets: &[&str]) -> Workbook {
    let mut workbook = Workbook::new();
    for text in worksheets {
        let sheet = workbook.add_worksheet();
        for (row, line) in (0..).zip(text.lines()) {
            for (column, cell) in (0..).zip(line.split('|')) {
                match cell.parse::<f64>() {
                    Ok(number) => sheet.write_number(row, column, number).unwrap(),
                    Err(_) => sheet.write_string(row, column, cell).unwrap(),
                };
            }
        }
    }
    workbook
}

fn xlsx(worksheets: &[&str]) -> Vec<u8> {
    workbook(worksheets).save_to_buffer().unwrap()
}
