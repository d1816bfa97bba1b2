//! `shortlist evaluate`: a simulated recruiter reviews each role of a benchmark.

mod table;

use std::{
    num::NonZeroUsize,
    path::{Path, PathBuf},
};

use anyhow::{Context, ensure};
use clap::ValueEnum;
use rayon::prelude::*;
use serde::Serialize;
use shortlist_rank::{
    Method, Model,
    evaluation::{self, Evaluation},
    review::{self, Case, Protocol},
    training::{self, Cpu},
};

use crate::{Global, benchmark::Benchmark, input, method, model, output, progress};

/// The options of `shortlist evaluate`.
#[derive(clap::Args)]
pub struct Args {
    /// A folder with roles.csv (role, keywords), candidates.csv and relevant.csv (role, id)
    #[arg(value_name = "BENCHMARK_FOLDER")]
    folder: PathBuf,
    /// What the recruiter tells the product about each candidate read
    #[arg(long, value_enum, default_value = "none")]
    feedback: Feedback,
    /// Re-rank after every N decisions; more is quicker for a slow method
    #[arg(long, value_name = "N", default_value = "1")]
    every: NonZeroUsize,
    /// The share of the good candidates that the cut-off should keep
    #[arg(long, default_value = "0.95", value_parser = crate::rank::share)]
    recall: f32,
    /// Cross-validate: judge each of N folds of the roles with shared weights trained on the others
    #[arg(long, value_name = "N")]
    folds: Option<usize>,
    /// Shared weights from `shortlist train`, in place of the shipped ones
    #[arg(long, value_name = "FILE", conflicts_with = "folds")]
    weights: Option<PathBuf>,
    #[arg(long, value_enum, default_value = "table")]
    format: Format,
    #[command(flatten)]
    method: method::Options,
}

#[derive(Clone, Copy, ValueEnum)]
enum Feedback {
    /// Nothing
    None,
    /// Stars the good ones, and passes over the others
    Stars,
    /// Stars the good ones, and rejects the others
    Both,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Table,
    Json,
}

#[derive(Serialize)]
struct Report {
    method: String,
    feedback: review::Feedback,
    roles: usize,
    candidates: usize,
    folds: Option<usize>,
    #[serde(flatten)]
    evaluation: Evaluation,
}

/// Evaluates a method on a benchmark, and prints the figures.
pub fn run(global: &Global, args: Args) -> anyhow::Result<()> {
    let methods = args.method.locate()?;
    ensure!(
        methods.name == method::Name::Default || args.folds.is_none() && args.weights.is_none(),
        "--folds and --weights are about the shared weights, which only the default method has"
    );
    let benchmarks = [Benchmark::open(&args.folder)?];
    let weights = args.weights.as_deref().map(read_weights).transpose()?;
    let reader = model::reader(global)?;
    let method = match weights {
        Some(weights) => Box::new(weights),
        None => methods.make(&reader, &benchmarks[0].headlines(), &benchmarks[0].phrases())?,
    };
    let feedback = match args.feedback {
        Feedback::None => review::Feedback::None,
        Feedback::Stars => review::Feedback::Stars,
        Feedback::Both => review::Feedback::Both,
    };
    let report = Benchmark::with_cases(&benchmarks, &reader, |cases| {
        let mut trials: Vec<(&Case, &dyn Method)> = cases.iter().map(|case| (case, &*method)).collect();
        let folds = args.folds.map_or(Ok(Vec::new()), |folds| train_folds(cases, folds))?;
        for (model, held_out) in &folds {
            held_out.iter().for_each(|&role| trials[role].1 = model);
        }
        let bar = progress::bar("Reviewing roles", cases.len());
        let protocol = Protocol { feedback, every: args.every };
        Ok(Report {
            method: methods.name.text(),
            feedback,
            roles: cases.len(),
            candidates: cases[0].good.len(),
            folds: args.folds,
            evaluation: evaluation::evaluate(&trials, protocol, args.recall, &|| bar.inc(1)),
        })
    })?;
    output::write(None, |to| match args.format {
        Format::Table => table::write(to, &report),
        Format::Json => writeln!(to, "{}", serde_json::to_string_pretty(&report)?),
    })
}

fn read_weights(path: &Path) -> anyhow::Result<Model> {
    serde_json::from_slice(&input::bytes(path)?)
        .with_context(|| format!("{} does not hold weights from `shortlist train`", input::name(path)))
}

/// For each fold, weights trained without its roles, and the numbers of those roles.
fn train_folds(cases: &[Case], folds: usize) -> anyhow::Result<Vec<(Model, Vec<usize>)>> {
    let folds = training::folds(cases.len(), folds)?;
    let bar = progress::bar("Training folds", folds.len());
    let train = |(seen, held_out): training::Fold| {
        let seen: Vec<_> = seen.into_iter().map(|role| &cases[role]).collect();
        Ok((Model::train::<Cpu>(&seen, &Default::default())?, held_out))
    };
    folds.into_par_iter().map(train).inspect(|_| bar.inc(1)).collect()
}
