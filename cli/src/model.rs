//! The model that `--model` names.

use std::path::PathBuf;

use shortlist_encoder::{Encoder, locate_model};

use crate::{Global, progress};

/// Loads the model, which is downloaded on its first use.
pub fn load(global: &Global) -> anyhow::Result<Encoder> {
    Ok(Encoder::from_folder(&locate(global)?)?)
}

fn locate(global: &Global) -> anyhow::Result<PathBuf> {
    let bar = progress::bytes("Downloading the model");
    Ok(locate_model(global.model.as_deref(), move |received, size| {
        bar.set_length(size);
        bar.set_position(received);
    })?)
}
