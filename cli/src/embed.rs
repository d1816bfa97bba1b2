//! `shortlist embed`: a file of texts to a NumPy file of vectors.

use std::{
    fs::{self, File},
    io::{self, BufWriter},
    path::{Path, PathBuf},
};

use anyhow::Context;
use npyz::WriterBuilder;
use shortlist_encoder::Vectors;

use crate::{Global, model, progress};

/// The options of `shortlist embed`.
#[derive(clap::Args)]
pub struct Args {
    /// One text a line
    text_file: PathBuf,
    /// Where to write the vectors: float32, a row for each line
    #[arg(long, value_name = "VECTORS.npy")]
    out: PathBuf,
}

/// Embeds each line, a blank one too, so that rows and lines keep the same numbers.
pub fn run(global: &Global, Args { text_file, out }: Args) -> anyhow::Result<()> {
    let text =
        fs::read_to_string(&text_file).with_context(|| format!("cannot read {}", text_file.display()))?;
    let lines: Vec<&str> = text.lines().collect();
    let encoder = model::load(global)?;
    let bar = progress::bar("Embedding", lines.len());
    let vectors = encoder.embed(&lines, &|finished| bar.inc(finished as u64))?;
    write_npy(&vectors, &out).with_context(|| format!("cannot write {}", out.display()))
}

fn write_npy(vectors: &Vectors, path: &Path) -> io::Result<()> {
    let mut writer = npyz::WriteOptions::<f32>::new()
        .default_dtype()
        .shape(&[vectors.len() as u64, vectors.dimensions() as u64])
        .writer(BufWriter::new(File::create(path)?))
        .begin_nd()?;
    writer.extend(vectors.as_slice().iter().copied())?;
    writer.finish()
}
