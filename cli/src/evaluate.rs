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
use shortlist_compare::{SharedTrees, Shuffle};
use shortlist_rank::{
    Method, Model,
    evaluation::{self, Evaluation},
    review::{self, Case, Protocol},
    training::{self, Cpu},
};

use crate::{Global, benchmark::Benchmark, input, method, model, output, progress};

/// About how many random orders are drawn, over all roles.
const SHUFFLES: usize = 500;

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
    random: Order,
}

/// The figures of an [`Evaluation`] that depend on the order alone.
#[derive(Serialize)]
struct Order {
    map: f64,
    ndcg_at_5: f64,
    ndcg_at_10: f64,
    mrr: f64,
    reads_to_80: f64,
    reads_to_95: f64,
}

impl From<&Evaluation> for Order {
    fn from(
        &Evaluation { map, ndcg_at_5, ndcg_at_10, mrr, reads_to_80, reads_to_95, .. }: &Evaluation,
    ) -> Self {
        Self { map, ndcg_at_5, ndcg_at_10, mrr, reads_to_80, reads_to_95 }
    }
}

/// Evaluates a method on a benchmark, and prints the figures.
pub fn run(global: &Global, args: Args) -> anyhow::Result<()> {
    let methods = args.method.locate()?;
    let with_trees = methods.name == method::Name::Lambdamart && args.folds.is_some();
    ensure!(
        methods.name == method::Name::Default || with_trees || args.folds.is_none() && args.weights.is_none(),
        "--folds and --weights are about the shared weights, which only the default method has; with --folds, lambdamart takes their place"
    );
    let benchmarks = [Benchmark::open(&args.folder)?];
    let weights = args.weights.as_deref().map(read_weights).transpose()?;
    let reader = model::reader(global)?;
    let method = match weights {
        Some(weights) => Box::new(weights),
        // Each role gets its fold's trees instead.
        None if with_trees => Box::new(Model::shipped()),
        None => methods.make(&reader, &benchmarks[0].headlines(), &benchmarks[0].phrases())?,
    };
    let feedback = match args.feedback {
        Feedback::None => review::Feedback::None,
        Feedback::Stars => review::Feedback::Stars,
        Feedback::Both => review::Feedback::Both,
    };
    let report = Benchmark::with_cases(&benchmarks, &reader, |cases| {
        let mut trials: Vec<(&Case, &dyn Method)> = cases.iter().map(|case| (case, &*method)).collect();
        let folds = args.folds.map_or(Ok(Vec::new()), |folds| train_folds(cases, folds, with_trees))?;
        for (model, held_out) in &folds {
            held_out.iter().for_each(|&role| trials[role].1 = &**model);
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
            random: by_chance(cases, args.recall),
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

/// The figures of a random order, as a mean over many.
fn by_chance(cases: &[Case], recall: f32) -> Order {
    let shuffles: Vec<_> =
        (0..cases.len() * SHUFFLES.div_ceil(cases.len())).map(|seed| Shuffle(seed as u64)).collect();
    let trials: Vec<_> =
        cases.iter().cycle().zip(&shuffles).map(|(case, shuffle)| (case, shuffle as _)).collect();
    let protocol = Protocol { feedback: review::Feedback::None, every: NonZeroUsize::MIN };
    Order::from(&evaluation::evaluate(&trials, protocol, recall, &|| ()))
}

/// A method trained without the roles of one fold, and the numbers of those roles.
type Trained = (Box<dyn Method + Send>, Vec<usize>);

fn train_folds(cases: &[Case], folds: usize, with_trees: bool) -> anyhow::Result<Vec<Trained>> {
    let folds = training::folds(cases.len(), folds)?;
    let bar = progress::bar("Training folds", folds.len());
    let train = |(seen, held_out): training::Fold| -> anyhow::Result<Trained> {
        let seen: Vec<_> = seen.into_iter().map(|role| &cases[role]).collect();
        let model = Model::train::<Cpu>(&seen, &Default::default())?;
        Ok((if with_trees { Box::new(SharedTrees::train(model, &seen)) } else { Box::new(model) }, held_out))
    };
    folds.into_par_iter().map(train).inspect(|_| bar.inc(1)).collect()
}
