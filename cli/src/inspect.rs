//! `shortlist inspect`: how a file is read, with no model.

use std::{io::Write, path::PathBuf};

use serde::Serialize;
use shortlist_domain::{Candidate, Key, PoolBuilder, Receipt};

use crate::{input, output, terminal};

/// How many candidates the table shows.
const SHOWN: usize = 20;

/// The options of `shortlist inspect`.
#[derive(clap::Args)]
pub struct Args {
    /// A CSV, TSV or XLSX file of candidates
    file: PathBuf,
    #[command(flatten)]
    columns: input::Columns,
    /// The table shows the first candidates, and JSON all of them
    #[arg(long, value_enum, default_value_t = Format::Table)]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Table,
    Json,
}

#[derive(Serialize)]
struct Inspection<'a> {
    #[serde(flatten)]
    receipt: &'a Receipt,
    headers: Vec<&'a str>,
    candidates: Vec<Inspected<'a>>,
}

#[derive(Serialize)]
struct Inspected<'a> {
    id: &'a str,
    headline: &'a str,
    location: Option<&'a str>,
    connections: Option<u32>,
    name: Option<&'a str>,
    key: Key,
}

impl<'a> From<&'a Candidate> for Inspected<'a> {
    fn from(Candidate { key, row, .. }: &'a Candidate) -> Self {
        let (location, name) = (row.location.as_deref(), row.name.as_deref());
        Self { id: &row.id, headline: &row.headline, location, connections: row.connections, name, key: *key }
    }
}

/// Prints the receipt and the candidates.
pub fn run(Args { file, columns, format }: Args) -> anyhow::Result<()> {
    let intake = columns.read(&file)?;
    let mut builder = PoolBuilder::default();
    builder.add(intake.sheet);
    let pool = builder.finish();
    output::write(None, |out| match format {
        Format::Json => {
            let headers = pool.columns.iter().map(|column| column.name.as_str()).collect();
            let candidates = pool.candidates.iter().map(Inspected::from).collect();
            serde_json::to_writer(&mut *out, &Inspection { receipt: &intake.receipt, headers, candidates })?;
            writeln!(out)
        }
        Format::Table => {
            writeln!(out, "{}", input::describe(&file, &intake.receipt, usize::MAX))?;
            let others = pool.columns.iter().filter(|column| column.field.is_none());
            let others: Vec<_> = others.map(|column| terminal::plain(&column.name)).collect();
            if !others.is_empty() {
                writeln!(out, "  also kept: {}", others.join(", "))?;
            }
            write_table(out, &pool.candidates)
        }
    })
}

fn write_table(out: &mut dyn Write, candidates: &[Candidate]) -> std::io::Result<()> {
    let cells = |Candidate { row, .. }: &Candidate| {
        let (name, location) =
            (row.name.clone().unwrap_or_default(), row.location.clone().unwrap_or_default());
        let connections = row.connections.map_or(String::new(), |count| count.to_string());
        vec![row.id.clone(), name, row.headline.clone(), location, connections]
    };
    let rows: Vec<_> = candidates.iter().take(SHOWN).map(cells).collect();
    let lines =
        terminal::table(&[">Id", "Name", "Headline", "Location", ">Connections"], &rows, terminal::width());
    writeln!(out, "\n{}", lines.join("\n"))?;
    if candidates.len() > SHOWN {
        writeln!(
            out,
            " … and {} more; --format json lists everyone",
            terminal::count(candidates.len() - SHOWN)
        )?;
    }
    Ok(())
}
