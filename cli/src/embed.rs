//! `shortlist embed`: a file of texts to a NumPy file of vectors.

use std::{
    io::{self, Write},
    path::PathBuf,
};

use npyz::WriterBuilder;
use shortlist_encoder::Vectors;

use crate::{Global, input, model, output, progress};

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
    output::check(&out, [&*text_file].into_iter())?;
    let bytes = input::bytes(&text_file)?;
    let text = shortlist_intake::decode(&bytes);
    let lines = lines(&text);
    let encoder = model::load(global)?;

    let bar = progress::bar("Embedding", lines.len());
    let vectors = encoder.embed(&lines, &|finished| bar.inc(finished as u64))?;
    output::write(Some(&out), |file| write_npy(&vectors, file))
}

/// Like `str::lines`, but a lone carriage return ends a line too, as in Excel's Macintosh text files.
fn lines(text: &str) -> Vec<&str> {
    text.split_terminator('\n').flat_map(|line| line.strip_suffix('\r').unwrap_or(line).split('\r')).collect()
}

fn write_npy(vectors: &Vectors, file: &mut dyn Write) -> io::Result<()> {
    let mut writer = npyz::WriteOptions::<f32>::new()
        .default_dtype()
        .shape(&[vectors.len() as u64, vectors.dimensions() as u64])
        .writer(file)
        .begin_nd()?;
    writer.extend(vectors.as_slice().iter().copied())?;
    writer.finish()
}

#[cfg(test)]
mod tests {
    #[test]
    fn any_line_end_gives_the_same_lines() {
        for text in ["a\n\nb\n", "a\r\n\r\nb\r\n", "a\r\rb\r", "a\n\r\nb"] {
            assert_eq!(super::lines(text), ["a", "", "b"], "{text:?}");
        }
        assert!(super::lines("").is_empty());
    }
}
