//! Where a command's result goes.

use std::{
    fs::File,
    io::{self, BufWriter, Write},
    path::Path,
};

use anyhow::{Context, ensure};

use crate::input;

/// Checks, before any work is done, that `out` could be written and is none of `inputs` under any name.
pub fn check<'a>(out: &Path, mut inputs: impl Iterator<Item = &'a Path>) -> anyhow::Result<()> {
    let name = input::name(out);
    let folder = out.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    ensure!(folder.is_dir(), "cannot write {name}: its folder does not exist");
    ensure!(!out.is_dir(), "cannot write {name}: it is a folder");
    let is_out = |input: &Path| input.is_file() && same_file::is_same_file(input, out).unwrap_or(false);
    ensure!(
        !out.is_file() || !inputs.any(is_out),
        "{name} is an input, and would be lost; give --out another name"
    );
    Ok(())
}

/// Runs `write` on the file `out`, or on standard output. A reader that has seen enough, like `head`, is no error.
pub fn write(out: Option<&Path>, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> anyhow::Result<()> {
    let buffered = |to: &mut dyn Write| {
        let mut to = BufWriter::with_capacity(1 << 16, to);
        write(&mut to).and_then(|()| to.flush())
    };
    let written = match out {
        Some(path) => File::create(path).and_then(|mut file| buffered(&mut file)),
        None => buffered(&mut io::stdout().lock()),
    };
    match written {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        other => {
            other.with_context(|| format!("cannot write {}", out.map_or("the result".into(), input::name)))
        }
    }
}

/// Says something on standard error. If no one is listening, the result is still wanted.
pub fn tell(message: &str) {
    let _ = writeln!(io::stderr(), "{message}");
}
