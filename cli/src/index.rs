//! `shortlist index`: the index of occupations, from the publishers' files.

use std::{fs, path::PathBuf};

use anyhow::{Context, ensure};
use shortlist_encoder::Taxonomy;

use crate::{Global, model, output, progress};

#[derive(clap::Args)]
pub struct Args {
    /// The folder of O*NET's text files
    #[arg(long, value_name = "FOLDER")]
    onet: PathBuf,
    /// The folder of ESCO's English CSV files
    #[arg(long, value_name = "FOLDER")]
    esco: PathBuf,
    /// Shortlist's source tree, whose index is replaced. The next build takes it in
    #[arg(long, value_name = "FOLDER", default_value = ".")]
    source: PathBuf,
}

pub fn run(global: &Global, args: Args) -> anyhow::Result<()> {
    ensure!(
        args.source.join("shared/encoder/data").is_dir(),
        "{} is not Shortlist's source tree; name that with --source",
        args.source.display()
    );
    let taxonomy = Taxonomy::read(&args.onet, &args.esco)?;
    let encoder = model::load(global)?;
    let bar = progress::bar("Embedding titles", taxonomy.texts());
    for (path, bytes) in taxonomy.index(&encoder, &|more| bar.inc(more as u64))? {
        let path = args.source.join(path);
        fs::write(&path, &bytes).with_context(|| format!("cannot write {}", path.display()))?;
        output::tell(&format!("Wrote {}: {} bytes.", path.display(), bytes.len()));
    }
    Ok(())
}
