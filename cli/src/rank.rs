//! `shortlist rank`: files and a role to a ranking.

mod decisions;
mod files;
mod gains;
mod impact;
mod json;
mod options;
mod readings;
mod rival;
mod search;
mod table;
mod typed;

use std::{
    io::{self, IsTerminal},
    path::{Path, PathBuf},
};

use anyhow::{Context, ensure};
use clap::ValueEnum;

pub use self::{
    decisions::{DecisionOptions, Decisions},
    files::read_files,
    options::phrase,
    options::{Options, share},
    readings::Readings,
    rival::importance,
    search::Search,
};
use crate::{Global, input, output, terminal};

/// The options of `shortlist rank`.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    options: Options,
    /// The table shows the shortlist's top; the others hold everyone [default: as --out ends, else table]
    #[arg(long, value_enum, help_heading = "Output")]
    format: Option<Format>,
    /// Write to this file, not to standard output
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    out: Option<PathBuf>,
    /// How many of the shortlist the table shows
    #[arg(long, value_name = "N", default_value_t = 15, help_heading = "Output")]
    top: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    #[value(alias = "txt")]
    Table,
    Json,
    Csv,
    Xlsx,
}

impl Format {
    fn of(out: &Path) -> anyhow::Result<Self> {
        (out.extension().and_then(|extension| Self::from_str(extension.to_str()?, true).ok())).with_context(
            || {
                format!(
                    "{} does not end in .csv, .xlsx, .json or .txt; say which to write with --format",
                    input::name(out)
                )
            },
        )
    }
}

/// Ranks the files, and writes the result.
pub fn run(global: &Global, Args { options, format, out, top }: Args) -> anyhow::Result<()> {
    let out = out.as_deref();
    let format = match (format, out) {
        (Some(format), _) => format,
        (None, Some(out)) => Format::of(out)?,
        (None, None) => Format::Table,
    };
    let on_terminal = out.is_none() && io::stdout().is_terminal();
    ensure!(format != Format::Xlsx || !on_terminal, "a workbook cannot be shown here; add --out FILE.xlsx");
    if let Some(out) = out {
        output::check(out, options.inputs())?;
    }

    let search = Search::run(global, &options)?;
    match format {
        Format::Table => {
            let width = terminal::width().filter(|_| on_terminal);
            output::write(out, |to| table::write(to, &search, top, width))?;
        }
        Format::Json => output::write(out, |to| json::write(to, &search))?,
        Format::Csv => export(&search, shortlist_report::Format::Csv, out)?,
        Format::Xlsx => export(&search, shortlist_report::Format::Xlsx, out)?,
    }
    if format != Format::Table {
        output::tell(&table::summary(&search).join("\n"));
    }
    Ok(())
}

fn export(search: &Search, format: shortlist_report::Format, out: Option<&Path>) -> anyhow::Result<()> {
    let columns = &search.pool.columns;
    let all: Vec<usize> = (0..columns.len()).collect();
    let bytes = shortlist_report::export(format, columns, &all, None, search.everyone())?;
    output::write(out, |to| to.write_all(&bytes))
}
