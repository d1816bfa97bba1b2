//! `shortlist train`: the weights that all roles share, or a learner to compare with.

mod outcome;
mod store;
mod tune;

use std::path::PathBuf;

use shortlist_rank::{Model, training::Cpu};

use crate::{Global, benchmark::Benchmark, input, model, output, terminal::counted};

/// The options of `shortlist train`.
#[derive(clap::Args)]
pub struct Args {
    /// Folders of labelled roles, as `shortlist evaluate` reads them; for a learner, one such folder or files of candidates
    #[arg(value_name = "BENCHMARK_FOLDER", required_unless_present = "data")]
    benchmarks: Vec<PathBuf>,
    /// Write the result to this file, not to standard output
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    learner: tune::Options,
    #[command(flatten)]
    store: store::Options,
}

/// Trains the shared weights from nothing, and writes them as JSON; or trains and tests a learner.
pub fn run(global: &Global, Args { benchmarks, out, learner: options, store }: Args) -> anyhow::Result<()> {
    if let Some(folder) = &store.data {
        anyhow::ensure!(
            options.learner()?.is_none(),
            "--data trains the models that `serve` uses, and takes no --method"
        );
        return store::run(folder, &store);
    }
    if let Some(out) = &out {
        let inputs: Vec<_> =
            benchmarks.iter().flat_map(|folder| Benchmark::FILES.map(|file| folder.join(file))).collect();
        output::check(out, inputs.iter().chain(&benchmarks).map(PathBuf::as_path).chain(options.inputs()))?;
    }
    if let Some(learner) = options.learner()? {
        return options.run(global, learner, &benchmarks, out.as_deref());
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
