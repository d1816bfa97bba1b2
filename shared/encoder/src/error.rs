//! Why a model cannot be loaded or run.

use std::{
    fmt::Display,
    io,
    path::{Path, PathBuf},
};

/// Why a model cannot be loaded or run.
#[derive(Debug, thiserror::Error)]
pub enum EncoderError {
    /// The folder lacks a file that every model needs.
    #[error("{} is not a model folder: it has no {file}", .folder.display())]
    Missing {
        /// The folder that was named.
        folder: PathBuf,
        /// What it should hold.
        file: &'static str,
    },
    /// A file cannot be read or written.
    #[error("cannot use {}: {cause}", .path.display())]
    File {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// A file is damaged, or describes a model that we cannot run as its authors meant.
    #[error("cannot use {}: {reason}", .path.display())]
    Unusable {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        reason: String,
    },
    /// The model loaded, but failed on a text.
    #[error("the model failed to embed a text: {0}")]
    Failed(String),
}

impl EncoderError {
    pub(crate) fn file(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::File { path: path.to_owned(), cause }
    }

    pub(crate) fn unusable(path: &Path, reason: impl Display) -> Self {
        Self::Unusable { path: path.to_owned(), reason: format!("{reason:#}") }
    }

    pub(crate) fn failed(reason: impl Display) -> Self {
        Self::Failed(format!("{reason:#}"))
    }
}
