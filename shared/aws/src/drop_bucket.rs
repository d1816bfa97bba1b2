//! Dropped files in a versioned S3 bucket.

use async_trait::async_trait;
use aws_sdk_s3::{Client, primitives::DateTime, types::EncodingType};
use bytes::Bytes;
use jiff::Timestamp;
use shortlist_service::ports::{Dropped, Drops, PortResult};

use crate::{
    bucket::{download, is_gone, listed_key},
    failure::{missing, refused},
};

/// The version of an object that was stored while versioning was off.
const UNVERSIONED: &str = "null";

/// The uploads bucket.
pub struct DropBucket {
    pub(crate) client: Client,
    pub(crate) name: String,
}

impl DropBucket {
    /// The file that an event names, just as a listing shows it, unless it is gone or is only a folder.
    pub async fn describe(&self, path: &str, version: Option<&str>) -> PortResult<Option<Dropped>> {
        if is_folder(path) {
            return Ok(None);
        }
        let version = version.unwrap_or(UNVERSIONED);
        match self.client.head_object().bucket(&self.name).key(path).version_id(version).send().await {
            Ok(head) => dropped(path.into(), version, head.content_length, head.last_modified).map(Some),
            Err(error) if is_gone(&error) => Ok(None),
            Err(error) => Err(refused("HeadObject", error)),
        }
    }
}

#[async_trait]
impl Drops for DropBucket {
    async fn list(&self) -> PortResult<Vec<Dropped>> {
        const ACTION: &str = "ListObjectVersions";
        let mut request =
            self.client.list_object_versions().bucket(&self.name).encoding_type(EncodingType::Url);
        let mut files = Vec::new();
        // The SDK has no paginator for this listing.
        loop {
            let page = request.clone().send().await.map_err(|error| refused(ACTION, error))?;
            for object in page.versions() {
                let path =
                    listed_key(object.key().ok_or_else(|| missing(ACTION, "key"))?, page.encoding_type());
                if !is_folder(&path) {
                    let version = object.version_id().unwrap_or(UNVERSIONED);
                    files.push(dropped(path, version, object.size, object.last_modified)?);
                }
            }
            if page.is_truncated != Some(true) {
                return Ok(files);
            }
            let next = page.next_key_marker().ok_or_else(|| missing(ACTION, "marker"))?;
            request = request
                .key_marker(listed_key(next, page.encoding_type()))
                .set_version_id_marker(page.next_version_id_marker);
        }
    }

    async fn read(&self, file: &Dropped) -> PortResult<Option<Bytes>> {
        download(self.client.get_object().bucket(&self.name).key(&file.path).version_id(&file.version)).await
    }

    async fn delete(&self, file: &Dropped) -> PortResult<()> {
        let request =
            self.client.delete_object().bucket(&self.name).key(&file.path).version_id(&file.version);
        match request.send().await {
            Err(error) if !is_gone(&error) => Err(refused("DeleteObject", error)),
            _ => Ok(()),
        }
    }
}

/// The console's "Create folder" stores an empty object whose key ends so.
fn is_folder(path: &str) -> bool {
    path.ends_with('/')
}

fn dropped(path: String, version: &str, size: Option<i64>, at: Option<DateTime>) -> PortResult<Dropped> {
    // Whole seconds, which is all that an object's own headers tell.
    let at = at.and_then(|at| Timestamp::from_second(at.secs()).ok());
    match (size.and_then(|size| size.try_into().ok()), at) {
        (Some(size), Some(at)) => Ok(Dropped { path, version: version.into(), size, at }),
        _ => Err(missing("S3", "size or time")),
    }
}
