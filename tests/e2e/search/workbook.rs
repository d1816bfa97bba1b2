//! What the hiring manager does in Excel: open an export, type in some cells, and save it.

use std::io::Cursor;

use calamine::{Reader, Xlsx};
use rust_xlsxwriter::Workbook;

/// The first sheet of a workbook, as text.
pub struct Sheet {
    pub headers: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

impl Sheet {
    pub fn read(bytes: Vec<u8>) -> Self {
        let cells = Xlsx::new(Cursor::new(bytes)).unwrap().worksheet_range_at(0).unwrap().unwrap();
        let mut rows = cells.rows().map(|row| row.iter().map(ToString::to_string).collect());
        Self { headers: rows.next().unwrap(), rows: rows.collect() }
    }

    pub fn has(&self, header: &str) -> bool {
        self.headers.iter().any(|own| own == header)
    }

    /// Types in the row of the candidate with that name, under each header.
    pub fn fill<const N: usize>(&mut self, name: &str, cells: [(&str, &str); N]) {
        let row = self.rows.iter_mut().find(|row| row.iter().any(|cell| cell == name)).unwrap();
        for (header, typed) in cells {
            row[self.headers.iter().position(|own| own == header).unwrap()] = typed.into();
        }
    }

    pub fn save(&self) -> Vec<u8> {
        let mut workbook = Workbook::new();
        let rows = std::iter::once(&self.headers).chain(&self.rows);
        workbook.add_worksheet().write_row_matrix(0, 0, rows).unwrap();
        workbook.save_to_buffer().unwrap()
    }
}
