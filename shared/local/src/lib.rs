//! The ports on a folder and an embedded database, and the loop that stands in for AWS's events.
//!
//! Invariant: what a call has acknowledged is on the disk, and a file is never seen half written.

#![forbid(unsafe_code)]

mod data;
mod database;
mod drop_folder;
mod events;
mod folder;
mod lanes;

pub use data::{Data, OpenError};
pub use database::Database;
pub use drop_folder::{DropFolder, UPLOAD_ROUTE};
pub use events::Events;
pub use folder::Folder;
use shortlist_service::ports::{PortError, PortResult};

/// Runs a call that waits for the disk off the threads that answer requests.
async fn blocking<T: Send + 'static>(call: impl FnOnce() -> PortResult<T> + Send + 'static) -> PortResult<T> {
    tokio::task::spawn_blocking(call).await.map_err(|error| PortError::Failed(error.to_string()))?
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use shortlist_service::{contract, ports::Objects};

    use super::*;

    #[tokio::test]
    async fn the_ports_keep_the_contract() {
        let root = tempfile::tempdir().unwrap();
        contract::records(&Database::open(&root.path().join("db")).unwrap().0).await;
        contract::objects(&Folder::open(root.path().join("objects")).unwrap()).await;
        let drops = DropFolder::open(root.path().join("uploads"), Duration::ZERO).unwrap();
        let put = async |path: &str, bytes: &[u8]| {
            let path = root.path().join("uploads").join(path);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, bytes).unwrap();
        };
        contract::drops(&drops, put).await;
    }

    #[tokio::test]
    async fn no_path_leaves_the_folder() {
        let root = tempfile::tempdir().unwrap();
        let folder = Folder::open(root.path().join("inner")).unwrap();
        let outside = root.path().join("outside");
        for path in ["../outside", "a/../../outside", outside.to_str().unwrap()] {
            assert!(folder.put(path, "x".into()).await.is_err(), "{path}");
        }
        assert!(!outside.exists());
    }

    #[test]
    fn a_second_server_is_turned_away() {
        let root = tempfile::tempdir().unwrap();
        let first = Data::open(root.path()).unwrap();
        assert!(matches!(Data::open(root.path()), Err(OpenError::InUse(_))));
        drop(first);
        Data::open(root.path()).unwrap();
    }
}
