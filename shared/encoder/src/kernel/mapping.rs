//! Maps a file into memory.

use std::{fs::File, io, path::Path};

use memmap2::{Mmap, MmapOptions};

/// Maps a whole file of ours, read-only, which spares a copy and lets processes share its pages.
pub(crate) fn map_file(path: &Path) -> io::Result<Mmap> {
    let file = File::open(path)?;
    // SAFETY: the file must not change while it is mapped. We never write into one: a new file is renamed over it.
    unsafe { MmapOptions::new().populate().map(&file) }
}
