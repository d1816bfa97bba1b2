//! Reading each row below the header, and keeping the receipt.

use csv::StringRecord;
use shortlist_domain::{
    Cells, Column, Field, Identity, Receipt, Row, Sheet, SkippedRow, limits,
    words::{is_blank, tidy},
};

use crate::{
    Intake, Refusal,
    columns::{self, Layout},
    contents::{self, Contents},
    count,
    grid::MAX_CELLS,
    header::{self, Head},
    own,
};

pub(crate) struct RowReader<'a> {
    head: &'a Head,
    layout: &'a Layout,
    /// For each field, in the order of its variants, the place of its column.
    fields: [Option<usize>; Field::Connections as usize + 1],
    /// Where each column of `sheet` stands in the file.
    sources: Vec<usize>,
    /// For each column of the file, whether it is accounted for.
    seen: Vec<bool>,
    /// How many separated cells a row should have at most.
    width: usize,
    cells: u64,
    unread_counts: Vec<usize>,
    sheet: Sheet,
    receipt: Receipt,
}

impl<'a> RowReader<'a> {
    pub(crate) fn new(head: &'a Head, layout: &'a Layout) -> Self {
        let mut fields = [None; _];
        let mut receipt = Receipt::default();
        for (at, column) in layout.columns.iter().enumerate() {
            if let Some(field) = column.field {
                fields[field as usize] = Some(at);
                receipt.columns.insert(field, column.name.clone());
            }
        }
        let mut widths: Vec<usize> = head.sample.iter().map(StringRecord::len).collect();
        widths.sort_unstable();
        let named = |at: usize| head.names.get(at).is_some_and(|name| !name.is_empty());
        let last = layout.sources.last().map_or(0, |last| last + 1).max(head.names.len());
        Self {
            head,
            layout,
            fields,
            sources: layout.sources.clone(),
            seen: (0..last).map(|at| named(at) || layout.sources.contains(&at)).collect(),
            width: if head.is_text {
                widths[(widths.len() - 1) / 2].max(head.names.len())
            } else {
                usize::MAX
            },
            cells: 0,
            unread_counts: Vec::new(),
            sheet: Sheet { columns: layout.columns.clone(), rows: Vec::new() },
            receipt,
        }
    }

    /// Reads the row that a spreadsheet shows as `number`.
    pub(crate) fn read(
        &mut self,
        number: usize,
        record: &StringRecord,
        worksheet: Option<usize>,
    ) -> Result<(), Refusal> {
        self.receipt.read += 1;
        self.keep_new_columns(record)?;
        let cells = self.cells(record);
        self.cells += cells.iter().len() as u64;
        match self.row(cells, record) {
            Ok(row) => {
                if row.connections.is_none() && self.cell(&row.cells, Field::Connections).is_some() {
                    self.unread_counts.push(number);
                }
                self.sheet.rows.push(row);
            }
            Err(reason) => {
                let reason =
                    worksheet.map_or_else(|| reason.into(), |sheet| format!("{reason} (worksheet {sheet})"));
                self.receipt.skipped_rows.push(SkippedRow { row: number, reason });
            }
        }
        if self.sheet.rows.len().max(self.receipt.skipped_rows.len()) > limits::POOL_CANDIDATES {
            Err(Refusal::TooManyRows)
        } else if self.cells > MAX_CELLS {
            Err(Refusal::TooWide)
        } else {
            Ok(())
        }
    }

    pub(crate) fn finish(self) -> Result<Intake, Refusal> {
        let Self { layout, mut sheet, mut receipt, unread_counts, .. } = self;
        if sheet.rows.is_empty() {
            let SkippedRow { reason, .. } = receipt.skipped_rows.into_iter().next().ok_or(Refusal::NoRows)?;
            let headline = receipt.columns.remove(&Field::Headline).unwrap_or_default();
            let seen = sheet.columns.into_iter().map(|column| column.name).collect();
            return Err(Refusal::AllSkipped { reason, headline, seen });
        }
        if layout.guessed {
            receipt.notes.push(
                "no header names a headline, so the column that reads like job titles was taken".into(),
            );
        }
        if layout.export.is_some() {
            receipt.notes.push(
                "this is an export, so the columns that it added, decisions included, were not read as data"
                    .into(),
            );
        }
        sheet.rows.shrink_to_fit();
        receipt.skipped = receipt.skipped_rows.len();
        match unread_counts[..] {
            [] => {}
            [row] => receipt
                .notes
                .push(format!("the connections in row {row} are not a count, and are left unknown")),
            [row, ref more @ ..] => receipt.notes.push(format!(
                "the connections in row {row} and {} more are not a count, and are left unknown",
                more.len()
            )),
        }
        Ok(Intake { sheet, receipt })
    }

    /// A column without a name is kept from the first row that has something in it.
    fn keep_new_columns(&mut self, record: &StringRecord) -> Result<(), Refusal> {
        let width = header::width(record)?;
        self.seen.resize(self.seen.len().max(width), false);
        for source in 0..width {
            if !self.seen[source] && !record[source].trim().is_empty() {
                let values = Contents::new([&record[source]].into_iter());
                let column: Column = columns::column("", source, &values, &self.sheet.columns);
                self.sheet.columns.push(column);
                self.sources.push(source);
                self.seen[source] = true;
            }
        }
        Ok(())
    }

    fn cells(&self, record: &StringRecord) -> Cells {
        let cell = |&source: &usize| {
            let cell = record.get(source).unwrap_or_default();
            self.layout.export.as_ref().map_or(cell, |export| export.original_cell(source, cell))
        };
        let empty = self.sources.iter().rev().take_while(|source| cell(source).is_empty()).count();
        Cells::new(self.sources[..self.sources.len() - empty].iter().map(cell))
    }

    fn cell<'c>(&self, cells: &'c Cells, field: Field) -> Option<&'c str> {
        self.fields[field as usize].map(|at| cells.get(at).trim()).filter(|cell| !is_blank(cell))
    }

    fn row(&self, cells: Cells, record: &StringRecord) -> Result<Row, &'static str> {
        let cell = |field| self.cell(&cells, field);
        let text = |field| cell(field).map(tidy);
        let joined = |fields: &[Field], between| {
            fields.iter().filter_map(|&field| text(field)).reduce(|all, part| all + between + &part)
        };
        let (headline, is_title) = match (text(Field::Headline), cell(Field::Title)) {
            (Some(headline), _) => (headline, self.layout.titles_only),
            (None, Some(title)) => (tidy(title), true),
            (None, None) => return Err("the headline is blank"),
        };
        if self.repeats_header(record) {
            return Err("it repeats the header");
        } else if ["total", "totals", "grand total"].iter().any(|word| headline.eq_ignore_ascii_case(word)) {
            return Err("it is a total");
        } else if record.len() > self.width && self.is_shifted(&cells, record) {
            return Err(
                "it has more cells than the header; put quotes around the cell that holds a separator",
            );
        }
        let id = cell(Field::Id).map(|id| tidy(without_zero_fraction(id)));
        Ok(Row {
            id: id.unwrap_or_else(|| self.receipt.read.to_string()),
            title_only: is_title && !contents::is_full_headline(&headline),
            headline,
            name: text(Field::Name)
                .or_else(|| joined(&[Field::FirstName, Field::LastName], " "))
                .filter(|name| !is_blank(name)),
            link: cell(Field::Link).map(Into::into),
            email: cell(Field::Email).map(Into::into),
            location: text(Field::Location)
                .or_else(|| joined(&[Field::City, Field::State, Field::Country], ", ")),
            connections: cell(Field::Connections).and_then(count::parse),
            cells,
        })
    }

    fn repeats_header(&self, record: &StringRecord) -> bool {
        let same =
            |(name, cell): (&String, &str)| own::unescape(cell.trim_start_matches('\u{feff}').trim()) == name;
        self.head.row > 0
            && record.len() >= self.head.names.len()
            && self.head.names.iter().zip(record).all(same)
    }

    /// Whether a row that is too long has slid to the right, as opposed to having a remark after its end. The last
    /// cell of a kind that can be recognised tells.
    fn is_shifted(&self, cells: &Cells, record: &StringRecord) -> bool {
        let place = |field: Field| self.fields[field as usize];
        let check = |field, suits: fn(&str) -> bool| {
            let cell = self.cell(cells, field).filter(|_| place(field) > place(Field::Headline))?;
            Some((place(field), suits(cell)))
        };
        let last = check(Field::Connections, |cell| count::parse(cell).is_some())
            .max(check(Field::Link, Identity::is_profile_link))
            .max(check(Field::Email, Identity::is_email));
        match last {
            Some((_, in_place)) => !in_place,
            None => record.iter().skip(self.width).any(|cell| !cell.trim().is_empty()),
        }
    }
}

/// A data frame with one blank id writes all the others as "12.0".
pub(crate) fn without_zero_fraction(id: &str) -> &str {
    id.strip_suffix(".0").filter(|whole| whole.bytes().all(|byte| byte.is_ascii_digit())).unwrap_or(id)
}
