//! `shortlist report`: files and a role to an HTML report.

mod comparison;

use std::path::PathBuf;

use shortlist_report::Report;

use crate::{
    Global, input,
    method::Name,
    output,
    rank::{Options, Search},
};

/// The options of `shortlist report`.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    options: Options,
    /// The HTML file to write
    #[arg(long, value_name = "REPORT.html", help_heading = "Output")]
    out: PathBuf,
}

/// Ranks the files, and writes the report.
pub fn run(global: &Global, Args { options, out }: Args) -> anyhow::Result<()> {
    output::check(&out, options.inputs())?;
    let mut search = Search::with_study(global, &options)?;
    let method = (search.methods.name != Name::Default).then(|| search.methods.name.text());
    // A report is passed around, and the folders would tell of its maker's machine.
    let files = options.inputs().map(|path| path.file_name().unwrap_or_default().to_string_lossy());
    let report = Report {
        keywords: &search.keywords,
        source: &format!("From {}", files.collect::<Vec<_>>().join(", ")),
        candidates: &search.pool.candidates,
        method: method.as_deref(),
        entries: &search.ranking.entries,
        cutoff: search.ranking.cutoff,
        removals: &search.removals,
        gains: &search.gains,
        impacts: &search.impacts,
        comparison: search.study.take().map(|study| comparison::of(study, &search.methods.missing())),
    };
    output::write(Some(&out), |to| to.write_all(report.html().as_bytes()))?;
    output::tell(&format!("Wrote {}", input::name(&out)));
    Ok(())
}
