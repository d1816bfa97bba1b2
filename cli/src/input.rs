//! The files that a command is given.

use std::{collections::BTreeMap, fs::File, io::Read, path::Path};

use anyhow::{Context, anyhow};
use shortlist_domain::{Field, Receipt, limits};
use shortlist_intake::{Intake, Refusal};

use crate::terminal::{count, counted, plain};

/// The options that say how candidate files are read.
#[derive(clap::Args, Default)]
pub struct Columns {
    /// Read a field from this column, as in headline="Job Title"; nothing after the = leaves the field unread
    #[arg(long = "column", value_name = "FIELD=HEADER", value_parser = choice)]
    choices: Vec<(Field, String)>,
}

fn choice(text: &str) -> anyhow::Result<(Field, String)> {
    let (field, header) = text.split_once('=').context("write it as FIELD=HEADER, such as headline=Title")?;
    Ok((field.parse()?, header.to_owned()))
}

impl Columns {
    /// Reads one file of candidates.
    pub fn read(&self, path: &Path) -> anyhow::Result<Intake> {
        let choices: BTreeMap<Field, String> = self.choices.iter().cloned().collect();
        shortlist_intake::read(&bytes(path)?, &choices).map_err(|refusal| {
            let hint = match refusal.headline_choices() {
                [] => "",
                _ => "\nName the column to score with --column headline=HEADER.",
            };
            anyhow!("{}: {refusal}{hint}", name(path))
        })
    }
}

/// All of a file or a pipe, unless it is over the limit.
pub fn bytes(path: &Path) -> anyhow::Result<Vec<u8>> {
    let unreadable = || format!("cannot read {}", name(path));
    let file = File::open(path).with_context(unreadable)?;
    let size = file.metadata().with_context(unreadable)?.len();
    let mut bytes = Vec::new();
    if size <= limits::FILE_BYTES {
        bytes.reserve_exact(size as usize);
        file.take(limits::FILE_BYTES + 1).read_to_end(&mut bytes).with_context(unreadable)?;
    }
    if size.max(bytes.len() as u64) > limits::FILE_BYTES {
        return Err(Refusal::TooLarge).context(name(path));
    }
    Ok(bytes)
}

/// A path as it is shown.
pub fn name(path: &Path) -> String {
    plain(&path.to_string_lossy())
}

/// A receipt in words, which names at most `most` of the skipped rows.
pub fn describe(path: &Path, receipt: &Receipt, most: usize) -> String {
    let Receipt { columns, read, skipped, merged, skipped_rows, notes } = receipt;
    let columns: Vec<_> =
        columns.iter().map(|(field, header)| format!("{field}={}", plain(header))).collect();
    let mut lines = vec![
        format!(
            "{}: {} read, {} skipped, {} merged",
            name(path),
            counted(*read, "row"),
            count(*skipped),
            count(*merged)
        ),
        format!("columns: {}", columns.join(", ")),
    ];
    lines.extend(
        skipped_rows
            .iter()
            .take(most)
            .map(|skipped| format!("row {} skipped: {}", skipped.row, skipped.reason)),
    );
    if *skipped > most {
        lines.push(format!("and {} more; `shortlist inspect` names them all", count(skipped - most)));
    }
    lines.extend(notes.iter().cloned());
    lines.join("\n  ")
}
