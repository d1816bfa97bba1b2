//! The model that `--model` names, and `shortlist model`, which copies it.

use std::path::PathBuf;

use shortlist_encoder::{Encoder, locate_model};

use crate::{Global, progress};

/// The options of `shortlist model`.
#[derive(clap::Args)]
pub struct Args {
    /// Where to put the model's files. Use them with `--model FOLDER`
    #[arg(long, value_name = "FOLDER")]
    out: PathBuf,
}

/// Copies the model to a folder that works with no network, even read-only.
pub fn run(global: &Global, Args { out }: Args) -> anyhow::Result<()> {
    Ok(Encoder::copy_folder(&locate(global)?, &out)?)
}

/// Loads the model, which is downloaded on its first use.
pub fn load(global: &Global) -> anyhow::Result<Encoder> {
    Ok(Encoder::from_folder(&locate(global)?)?)
}

fn locate(global: &Global) -> anyhow::Result<PathBuf> {
    Ok(locate_model(global.model.as_deref(), progress::download("Downloading the model"))?)
}
