//! SHA-256 of a model's files, remembered so that a large file is read through only once.

use std::{
    fs::{self, File},
    io::{self, BufRead, BufReader, Write},
    path::Path,
    time::UNIX_EPOCH,
};

use sha2::{Digest, Sha256};

/// A smaller file is hashed in about a millisecond, and gets no note.
const WORTH_A_NOTE: u64 = 1 << 20;

/// The SHA-256 of a file, in hex. For a large file, a note beside it keeps the answer until the file changes.
pub(crate) fn of_file(path: &Path) -> io::Result<String> {
    let file = File::open(path)?;
    let metadata = file.metadata()?;
    if metadata.len() < WORTH_A_NOTE {
        return hash(file);
    }
    let modified = metadata.modified()?.duration_since(UNIX_EPOCH).unwrap_or_default();
    let stamp = format!("{} {} ", metadata.len(), modified.as_nanos());
    let note_path = path.with_added_extension("digest");
    let note = fs::read_to_string(&note_path).unwrap_or_default();
    if let Some(digest) = note.strip_prefix(&stamp).filter(|digest| digest.len() == 64) {
        return Ok(digest.to_owned());
    }
    let digest = hash(file)?;
    // In a read-only folder there is no note, and the next start hashes again.
    let _ = write_atomically(&note_path, format!("{stamp}{digest}").as_bytes());
    Ok(digest)
}

pub(crate) fn of_bytes(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}

fn hash(file: File) -> io::Result<String> {
    let mut reader = BufReader::with_capacity(1 << 16, file);
    let mut hasher = Sha256::new();
    while let chunk @ [_, ..] = reader.fill_buf()? {
        hasher.update(chunk);
        let length = chunk.len();
        reader.consume(length);
    }
    Ok(hex::encode(hasher.finalize()))
}

/// Writes a file so that a reader sees all of the old one or all of the new.
pub(crate) fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // A temporary file would be private to its owner, but a packaged model is read by another user.
    let mut file = tempfile::Builder::new()
        .make_in(path.parent().unwrap_or(Path::new(".")), |temporary| File::create_new(temporary))?;
    file.write_all(bytes)?;
    file.persist(path)?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn a_large_file_is_hashed_again_only_once_it_has_changed() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("model.onnx");
        let digest_after_saving = |bytes: &[u8], second| {
            fs::write(&path, bytes).unwrap();
            let file = File::options().write(true).open(&path).unwrap();
            file.set_modified(UNIX_EPOCH + Duration::from_secs(second)).unwrap();
            of_file(&path).unwrap()
        };
        let [old, new] = [1, 2].map(|byte| vec![byte; WORTH_A_NOTE as usize]);
        assert_eq!(digest_after_saving(&old, 100), of_bytes(&old));
        assert_eq!(digest_after_saving(&new, 100), of_bytes(&old));
        assert_eq!(digest_after_saving(&new, 101), of_bytes(&new));
    }
}
