//! The `shortlist` command.

#![forbid(unsafe_code)]

mod benchmark;
mod embed;
mod evaluate;
mod index;
mod input;
mod inspect;
mod method;
mod model;
mod output;
mod progress;
mod rank;
mod report;
mod serve;
mod terminal;
mod train;

use std::{num::NonZeroUsize, process::ExitCode};

use clap::{Args, Parser, Subcommand};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Ranks sourced candidates for a role, and learns from each star.
#[derive(Parser)]
#[command(name = "shortlist", version)]
struct Cli {
    #[command(flatten)]
    global: Global,
    #[command(subcommand)]
    command: Command,
}

/// The options that every command takes.
#[derive(Args, Clone)]
struct Global {
    /// How many cores to use [default: all]
    #[arg(long, global = true, value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// A model folder or a Hugging Face model [default: all-MiniLM-L6-v2]
    #[arg(long, global = true, env = "SHORTLIST_MODEL")]
    model: Option<String>,
}

#[derive(Subcommand)]
enum Command {
    /// Rank files of candidates for a role
    Rank(Box<rank::Args>),
    /// Chart a pool, its ranking and the other methods in one HTML file
    Report(Box<report::Args>),
    /// Show how a file is read: its columns, its candidates and the rows skipped
    Inspect(inspect::Args),
    /// Write the vector of each line of a text file
    Embed(embed::Args),
    /// Measure the ranking on a benchmark, with a simulated recruiter
    Evaluate(evaluate::Args),
    /// Train on labelled roles, or on the decisions in a data folder
    Train(Box<train::Args>),
    /// Rebuild the index of occupations from O*NET and ESCO (for developers)
    Index(index::Args),
    /// Copy the model to a folder, for use with no network
    Model(model::Args),
    /// Run the review page and the API on this machine, and watch a folder for files
    Serve(serve::Args),
}

fn run(Cli { global, command }: Cli) -> anyhow::Result<()> {
    if let Some(threads) = global.threads {
        rayon::ThreadPoolBuilder::new().num_threads(threads.get()).build_global()?;
    }
    match command {
        Command::Rank(args) => rank::run(&global, *args),
        Command::Report(args) => report::run(&global, *args),
        Command::Inspect(args) => inspect::run(args),
        Command::Embed(args) => embed::run(&global, args),
        Command::Evaluate(args) => evaluate::run(&global, args),
        Command::Train(args) => train::run(&global, *args),
        Command::Index(args) => index::run(&global, args),
        Command::Model(args) => model::run(&global, args),
        Command::Serve(args) => serve::run(&global, args),
    }
}

fn main() -> ExitCode {
    match run(Cli::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("shortlist: {error:#}");
            ExitCode::FAILURE
        }
    }
}
