//! `shortlist train --data`: what the batch job does on AWS, on the folder of `shortlist serve`.

use std::{
    num::NonZeroUsize,
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::ensure;
use shortlist_local::Data;
use shortlist_rank::deep::{Epoch, Measure};
use shortlist_service::{
    Name,
    training::{
        self, NEW_DECISIONS, Outcome,
        job::{self, Progress},
    },
};

use crate::output;

/// Who the history says went back.
const AUTHOR: &str = "command line";

/// The options for training on real decisions.
#[derive(clap::Args)]
#[group(id = "store_options")]
#[command(next_help_heading = "Training on your own decisions")]
pub struct Options {
    /// Train on the decisions in this folder of `shortlist serve`, and use the models that prove better
    #[arg(long, value_name = "FOLDER", conflicts_with_all = ["benchmarks", "out"])]
    pub data: Option<PathBuf>,
    /// Train nothing, and go back to this role's earlier model; with no role, to the earlier shared weights
    #[arg(long, value_name = "ROLE", requires = "data", conflicts_with_all = ["rate", "batch", "epochs", "benchmarks"])]
    back: Option<Option<Name>>,
    /// The deep RankNet's learning rate [default: 0.01]
    #[arg(long, requires = "data", conflicts_with = "benchmarks", value_parser = rate)]
    rate: Option<f32>,
    /// Its pairs in one step [default: 64]
    #[arg(long, value_name = "N", requires = "data", conflicts_with = "benchmarks")]
    batch: Option<NonZeroUsize>,
    /// Its epochs [default: 25]
    #[arg(long, value_name = "N", requires = "data", conflicts_with = "benchmarks")]
    epochs: Option<NonZeroUsize>,
}

fn rate(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|rate| *rate > 0.0 && *rate <= 1.0).ok_or("it must be above 0 and at most 1")
}

/// Trains or goes back, and then ranks the roles that this concerns.
pub fn run(folder: &Path, options: &Options) -> anyhow::Result<()> {
    ensure!(Data::is_at(folder), "{} is not a data folder of `shortlist serve`", folder.display());
    crate::serve::log_warnings();
    let mut data = Data::open(folder)?;
    tokio::runtime::Runtime::new()?.block_on(async {
        if let Some(role) = &options.back {
            let report = training::go_back(&data.store, role.as_ref(), AUTHOR).await?;
            show(role.as_ref(), Progress::Recorded(report));
        } else {
            let mut job = job::Options::new(Arc::new(show));
            job.deep.rate = options.rate.unwrap_or(job.deep.rate);
            job.deep.batch = options.batch.unwrap_or(job.deep.batch);
            job.deep.epochs = options.epochs.map_or(job.deep.epochs, NonZeroUsize::get);
            job::run_here(&data.store, &job).await?;
        }
        ensure!(
            data.catch_up().await,
            "some roles could not be ranked again; `shortlist serve` will try once more"
        );
        Ok(())
    })
}

fn show(subject: Option<&Name>, progress: Progress) {
    let subject = subject.map_or("shared weights", Name::as_str);
    let result = match progress {
        Progress::Epoch(Epoch { number, training, held_out }) => {
            let figures =
                |Measure { loss, accuracy }| format!("loss {loss:.3}, {:.1}% right", accuracy * 100.0);
            let held_out = held_out.map_or("none".into(), figures);
            return output::tell(&format!(
                "{subject}: epoch {number}; training pairs: {}; held-out pairs: {held_out}",
                figures(training)
            ));
        }
        Progress::NotDue(status) if status.decisions < NEW_DECISIONS => {
            format!("training needs {NEW_DECISIONS} decisions, and there are {}", status.decisions)
        }
        Progress::NotDue(_) => "no new decisions".into(),
        Progress::Postponed => "put off, until `shortlist serve` has finished embedding and erasing".into(),
        Progress::Recorded(report) => match report.outcome {
            Outcome::Promoted => format!("promoted: {}", report.detail),
            Outcome::TurnedDown => format!("turned down: {}", report.detail),
            _ => report.detail,
        },
    };
    // The history has the result too, so a reader that has gone must not stop the training.
    _ = output::write(None, |to| writeln!(to, "{subject}: {result}"));
}
