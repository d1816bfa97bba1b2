//! Objects as files.

use std::{
    fs::{self, File, Metadata},
    io::{self, ErrorKind, Read, Seek, SeekFrom, Write},
    ops::Range,
    path::{Component, Path, PathBuf},
    sync::Arc,
};

use async_trait::async_trait;
use bytes::Bytes;
use jiff::Timestamp;
use shortlist_service::ports::{Objects, PortError, PortResult, Stored};
use tempfile::NamedTempFile;

use crate::blocking;

/// Starts the name of a file until it is whole.
const UNFINISHED: &str = ".writing-";

/// A folder that no path can leave.
#[derive(Clone)]
pub struct Folder {
    root: Arc<Path>,
}

/// When a file last changed. Unlike the time of modification, copying or moving it here counts.
pub fn changed_at(metadata: &Metadata) -> io::Result<Timestamp> {
    #[cfg(unix)]
    let changed = {
        use std::os::unix::fs::MetadataExt;
        Timestamp::new(metadata.ctime(), metadata.ctime_nsec() as i32)
    };
    #[cfg(not(unix))]
    let changed = Timestamp::try_from(metadata.modified()?.max(metadata.created()?));
    changed.map_err(io::Error::other)
}

pub fn tag(metadata: &Metadata) -> io::Result<String> {
    Ok(format!("{}-{}", changed_at(metadata)?.as_nanosecond(), metadata.len()))
}

pub fn if_present<T>(outcome: io::Result<T>) -> io::Result<Option<T>> {
    match outcome {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        outcome => outcome.map(Some),
    }
}

impl Folder {
    /// Opens or makes the folder, and removes what a process that was killed left half written in it.
    pub fn open(root: PathBuf) -> io::Result<Self> {
        fs::create_dir_all(&root)?;
        for entry in walkdir::WalkDir::new(&root).into_iter().flatten() {
            if entry.file_name().to_string_lossy().starts_with(UNFINISHED) {
                fs::remove_file(entry.path())?;
            }
        }
        Ok(Self { root: root.into() })
    }

    /// Runs `call` on the file at `path`. An error names this folder only, since a file's name may be a person's.
    pub(crate) async fn at<T: Send + 'static>(
        &self,
        path: &str,
        call: impl FnOnce(&Path) -> io::Result<T> + Send + 'static,
    ) -> PortResult<T> {
        let (root, path) = (self.root.clone(), PathBuf::from(path));
        let is_inside = path.components().all(|part| matches!(part, Component::Normal(_)));
        blocking(move || {
            let outcome =
                if is_inside { call(&root.join(path)) } else { Err(ErrorKind::InvalidFilename.into()) };
            outcome.map_err(|error| PortError::Failed(format!("in {}: {}", root.display(), error.kind())))
        })
        .await
    }

    /// The path and the metadata of each file under `folder`. Links are not followed.
    pub(crate) async fn files(&self, folder: &str) -> PortResult<Vec<(String, Metadata)>> {
        let root = self.root.clone();
        self.at(folder, move |folder| {
            let mut files = Vec::new();
            for entry in walkdir::WalkDir::new(folder) {
                let found = entry
                    .and_then(|entry| Ok((entry.metadata()?, entry.into_path())))
                    .map_err(io::Error::from);
                let Some((metadata, path)) = if_present(found)?.filter(|(metadata, _)| metadata.is_file())
                else {
                    continue;
                };
                let parts =
                    path.strip_prefix(&root).map_err(io::Error::other)?.iter().map(|part| part.to_str());
                let parts = parts
                    .collect::<Option<Vec<_>>>()
                    .filter(|it| !it.iter().any(|it| it.starts_with(UNFINISHED)));
                files.extend(parts.map(|parts| (parts.join("/"), metadata)));
            }
            Ok(files)
        })
        .await
    }
}

/// A file that takes the place of `path` once it is given to [`finish`], and otherwise leaves no trace.
pub fn begin(path: &Path) -> io::Result<NamedTempFile> {
    let folder = path.parent().ok_or(ErrorKind::InvalidFilename)?;
    fs::create_dir_all(folder)?;
    tempfile::Builder::new().prefix(UNFINISHED).tempfile_in(folder)
}

pub fn finish(file: NamedTempFile, path: &Path) -> io::Result<Metadata> {
    file.as_file().sync_all()?;
    let file = file.persist(path)?;
    if let Some(folder) = path.parent().filter(|_| cfg!(unix)) {
        File::open(folder)?.sync_all()?;
    }
    file.metadata()
}

#[async_trait]
impl Objects for Folder {
    async fn get(&self, path: &str, range: Option<Range<u64>>) -> PortResult<Option<Bytes>> {
        self.at(path, move |path| {
            let Some(mut file) = if_present(File::open(path))? else { return Ok(None) };
            let Range { start, end } = range.unwrap_or(0..u64::MAX);
            let length = end.min(file.metadata()?.len()).saturating_sub(start);
            let mut bytes = Vec::with_capacity(length as usize);
            file.seek(SeekFrom::Start(start))?;
            file.take(length).read_to_end(&mut bytes)?;
            Ok(Some(bytes.into()))
        })
        .await
    }

    async fn put(&self, path: &str, bytes: Bytes) -> PortResult<String> {
        self.at(path, move |path| {
            let mut file = begin(path)?;
            file.write_all(&bytes)?;
            tag(&finish(file, path)?)
        })
        .await
    }

    async fn list(&self, folder: &str) -> PortResult<Vec<Stored>> {
        let files = self.files(folder).await?.into_iter();
        Ok(files.filter_map(|(path, metadata)| Some(Stored { path, tag: tag(&metadata).ok()? })).collect())
    }

    async fn delete(&self, path: &str) -> PortResult<()> {
        self.at(path, |path| if_present(fs::remove_file(path)).map(drop)).await
    }
}
