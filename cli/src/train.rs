//! `shortlist train`: the weights that all roles share.

use std::path::PathBuf;

use shortlist_rank::{Model, training::Cpu};

use crate::{Global, benchmark::Benchmark, input, model, output, terminal::counted};

/// The options of `shortlist train`.
#[derive(clap::Args)]
pub struct Args {
    /// Folders of labelled roles, as `shortlist evaluate` reads them
    #[arg(value_name = "BENCHMARK_FOLDER", required = true)]
    benchmarks: Vec<PathBuf>,
    /// Write the weights to this file, not to standard output
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

/// Trains the shared weights from nothing, and writes them as JSON.
pub fn run(global: &Global, Args { benchmarks, out }: Args) -> anyhow::Result<()> {
    if let Some(out) = &out {
        let inputs: Vec<_> =
            benchmarks.iter().flat_map(|folder| Benchmark::FILES.map(|file| folder.join(file))).collect();
        output::check(out, inputs.iter().map(PathBuf::as_path))?;
    }
    let benchmarks =
        benchmarks.iter().map(|folder| Benchmark::open(folder)).collect::<Result<Vec<_>, _>>()?;
    let (weights, roles) = Benchmark::with_cases(&benchmarks, &model::reader(global)?, |cases| {
        Ok((Model::train::<Cpu>(&cases.iter().collect::<Vec<_>>(), &Default::default())?, cases.len()))
    })?;
    output::write(out.as_deref(), |to| writeln!(to, "{}", serde_json::to_string(&weights)?))?;
    let check = out.map_or(String::new(), |out| {
        format!(
            " Judge them on other roles with `shortlist evaluate FOLDER --weights {}`.",
            input::name(&out)
        )
    });
    output::tell(&format!("Trained the shared weights on {}.{check}", counted(roles, "role")));
    Ok(())
}
