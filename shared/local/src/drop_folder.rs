//! The folder in which files are dropped.

use std::{
    fs::{self, File},
    io::{self, Read},
    path::{Path, PathBuf},
    time::Duration,
};

use async_trait::async_trait;
use bytes::Bytes;
use futures::{Stream, StreamExt};
use jiff::Timestamp;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use shortlist_domain::limits;
use shortlist_service::{
    ingest::LINKED_FOLDER,
    ports::{Dropped, Drops, Links, PortResult},
};
use tokio::{io::AsyncWriteExt, sync::Notify};

use crate::folder::{self, Folder, if_present};

/// The server's route, before a file's path, to which upload links point.
pub const UPLOAD_ROUTE: &str = "/uploads/";

/// Where files are dropped by hand, or arrive through upload links. It keeps no old versions.
pub struct DropFolder {
    folder: Folder,
    settling: Duration,
    pub(crate) arrival: Notify,
}

impl DropFolder {
    /// A file that was dropped by hand counts once it has not changed for `settling`, since copying takes time.
    pub fn open(root: PathBuf, settling: Duration) -> io::Result<Self> {
        Ok(Self { folder: Folder::open(root)?, settling, arrival: Notify::new() })
    }

    /// Stores the file sent to an upload link, whole or not at all.
    pub async fn receive(
        &self,
        path: &str,
        mut body: impl Stream<Item = io::Result<Bytes>> + Unpin,
    ) -> io::Result<()> {
        let unfinished = self.folder.at(path, folder::begin).await.map_err(io::Error::other)?;
        let (mut file, mut size) = (tokio::fs::File::from_std(unfinished.reopen()?), 0);
        while let Some(bytes) = body.next().await.transpose()? {
            size += bytes.len() as u64;
            if size > limits::FILE_BYTES {
                return Err(io::ErrorKind::FileTooLarge.into());
            }
            file.write_all(&bytes).await?;
        }
        file.flush().await?;
        self.folder.at(path, |path| folder::finish(unfinished, path)).await.map_err(io::Error::other)?;
        self.arrival.notify_one();
        Ok(())
    }
}

#[async_trait]
impl Drops for DropFolder {
    async fn list(&self) -> PortResult<Vec<Dropped>> {
        let dropped = self.folder.files("").await?.into_iter().filter_map(|(path, metadata)| {
            let (version, at) = (folder::tag(&metadata).ok()?, folder::changed_at(&metadata).ok()?);
            let is_whole = path.split('/').nth(1) == Some(LINKED_FOLDER)
                || Timestamp::now().duration_since(at).unsigned_abs() >= self.settling;
            is_whole.then_some(Dropped { path, version, size: metadata.len(), at })
        });
        Ok(dropped.collect())
    }

    async fn read(&self, dropped: &Dropped) -> PortResult<Option<Bytes>> {
        let Dropped { path, version, size, .. } = dropped.clone();
        let read = move |path: &Path| {
            let Some(file) = if_present(File::open(path))? else { return Ok(None) };
            let mut bytes = Vec::with_capacity(size as usize);
            (&file).take(size).read_to_end(&mut bytes)?;
            Ok((folder::tag(&file.metadata()?)? == version).then(|| bytes.into()))
        };
        self.folder.at(&path, read).await
    }

    async fn delete(&self, dropped: &Dropped) -> PortResult<()> {
        let version = dropped.version.clone();
        let delete = move |path: &Path| match if_present(fs::metadata(path))? {
            Some(metadata) if folder::tag(&metadata)? == version => {
                if_present(fs::remove_file(path)).map(drop)
            }
            _ => Ok(()),
        };
        self.folder.at(&dropped.path, delete).await
    }
}

#[async_trait]
impl Links for DropFolder {
    async fn for_upload(&self, path: &str) -> PortResult<String> {
        let parts = path.split('/').map(|part| utf8_percent_encode(part, NON_ALPHANUMERIC).to_string());
        Ok(format!("{UPLOAD_ROUTE}{}", parts.collect::<Vec<_>>().join("/")))
    }

    async fn for_download(&self, _: &str) -> PortResult<Option<String>> {
        Ok(None)
    }
}
