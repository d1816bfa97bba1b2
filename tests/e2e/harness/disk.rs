//! Whole folders.

use std::{
    fs,
    path::{Path, PathBuf},
};

use walkdir::WalkDir;

/// Each file under `folder`, by its path from there.
pub fn files(folder: &Path) -> impl Iterator<Item = (PathBuf, Vec<u8>)> {
    let files =
        WalkDir::new(folder).into_iter().map(Result::unwrap).filter(|entry| entry.file_type().is_file());
    files.map(move |file| (file.path().strip_prefix(folder).unwrap().into(), fs::read(file.path()).unwrap()))
}

/// Writes a file, and makes its folders.
pub fn write(path: &Path, bytes: impl AsRef<[u8]>) {
    fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(path, bytes)).unwrap();
}

/// Copies every file of a folder.
pub fn copy(from: &Path, to: &Path) {
    files(from).for_each(|(path, bytes)| write(&to.join(path), bytes));
}
