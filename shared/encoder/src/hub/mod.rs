//! Finds a model: in a folder, in the cache, or on Hugging Face.
//!
//! A download goes to a folder of its own, which takes the model's name only once it is whole and checked.

use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use hf_hub::{
    HFClient, HFClientBuilder, HFError,
    progress::{DownloadEvent, ProgressEvent, ProgressHandler},
};

use crate::{digest, folder};

/// How long a server may stay silent before the download counts as broken.
const PATIENCE: Duration = Duration::from_secs(120);

const DEFAULT: Source = Source {
    name: "Xenova/all-MiniLM-L6-v2",
    revision: "751bff37182d3f1213fa05d7196b954e230abad9",
    files: &[
        (folder::TOKENIZER, Need::Exactly(folder::DEFAULT_TOKENIZER)),
        (folder::GRAPH, Need::Exactly(folder::DEFAULT_GRAPH)),
    ],
};

/// The names under which people know the default model.
const DEFAULT_NAMES: [&str; 3] = [DEFAULT.name, "sentence-transformers/all-MiniLM-L6-v2", "all-MiniLM-L6-v2"];

const FILES_OF_ANY_MODEL: &[(&str, Need)] = &[
    (folder::TOKENIZER, Need::Present),
    (folder::POOLING, Need::Optional),
    (folder::MODULES, Need::Optional),
    (folder::GRAPH, Need::Present),
    (folder::GRAPH_DATA, Need::Optional),
];

/// Why a model cannot be found or fetched.
#[derive(Debug, thiserror::Error)]
pub enum HubError {
    /// The name fits neither kind of model.
    #[error("the model {0:?} is neither a folder nor a Hugging Face name such as owner/model")]
    Name(String),
    /// The hub answered, but not with the file.
    #[error(
        "{model} is not a folder, and Hugging Face has no public model of that name with the file {file}"
    )]
    Absent {
        /// The model's name.
        model: String,
        /// The file that was asked for.
        file: &'static str,
    },
    /// The download did not finish.
    #[error("cannot download {model}; check the connection and try again, or name a model folder ({reason})")]
    Download {
        /// The model's name.
        model: String,
        /// What went wrong.
        reason: String,
    },
    /// The download finished, with other bytes than were pinned.
    #[error("the downloaded {0} is damaged: its SHA-256 is not the expected one; try again")]
    Damaged(&'static str),
    /// The cache cannot be written.
    #[error("cannot keep the model in {}: {cause}; set HF_HOME to a folder that you can write to", .path.display())]
    Cache {
        /// The cache's folder.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
}

/// The folder of a model, for [`Encoder::from_folder`](crate::Encoder::from_folder).
///
/// `name` is a folder, a Hugging Face model, or `None` for all-MiniLM-L6-v2. Only a model's first use needs the
/// network; `progress` is then told the bytes received and the size of the file that is on its way.
pub fn locate_model(
    name: Option<&str>,
    progress: impl Fn(u64, u64) + Send + Sync + 'static,
) -> Result<PathBuf, HubError> {
    let source = match name {
        Some(name) if Path::new(name).is_dir() => return Ok(name.into()),
        Some(name) if !DEFAULT_NAMES.contains(&name) => Source::named(name)?,
        _ => DEFAULT,
    };
    source.fetch(HFClient::builder(), &hf_hub::hf_home().join("shortlist"), Arc::new(Reporter(progress)))
}

#[derive(Clone, Copy)]
enum Need<'a> {
    /// The file must have this SHA-256.
    Exactly(&'a str),
    Present,
    Optional,
}

/// A model on the hub, and the files that we want of it.
struct Source<'a> {
    name: &'a str,
    revision: &'a str,
    files: &'a [(&'static str, Need<'a>)],
}

impl<'a> Source<'a> {
    fn named(name: &'a str) -> Result<Self, HubError> {
        let is_word = |part: &str| {
            part.starts_with(|first: char| first.is_ascii_alphanumeric())
                && part.chars().all(|letter| letter.is_ascii_alphanumeric() || "-_.".contains(letter))
        };
        match name.split_once('/') {
            Some((owner, model)) if is_word(owner) && is_word(model) => {
                Ok(Self { name, revision: "main", files: FILES_OF_ANY_MODEL })
            }
            _ => Err(HubError::Name(name.to_owned())),
        }
    }

    fn fetch(
        &self,
        hub: HFClientBuilder,
        cache: &Path,
        progress: Arc<dyn ProgressHandler>,
    ) -> Result<PathBuf, HubError> {
        let home = cache.join(format!("{}--{}", self.name.replace('/', "--"), self.revision));
        if self.faulty_file(&home).is_none() {
            return Ok(home);
        }
        let unwritable = |cause| HubError::Cache { path: cache.to_owned(), cause };
        fs::create_dir_all(cache).map_err(unwritable)?;
        // Programs that start together download once: the others wait here, and then find the model.
        let lock = File::create(home.with_added_extension("lock")).map_err(unwritable)?;
        lock.lock().map_err(unwritable)?;
        if self.faulty_file(&home).is_none() {
            return Ok(home);
        }
        let partial = home.with_added_extension("partial");
        remove(&partial).map_err(unwritable)?;
        let outcome =
            self.download(hub, &partial, progress).and_then(|()| match self.faulty_file(&partial) {
                Some(file) => Err(HubError::Damaged(file)),
                None => remove(&home).and_then(|()| fs::rename(&partial, &home)).map_err(unwritable),
            });
        remove(&partial).map_err(unwritable)?;
        outcome.map(|()| home)
    }

    /// The first file that is missing from a folder, or is not the pinned one.
    fn faulty_file(&self, folder: &Path) -> Option<&'static str> {
        let is_faulty = |path: &Path, need| match need {
            Need::Exactly(pinned) => !digest::of_file(path).is_ok_and(|digest| digest == pinned),
            Need::Present => !path.is_file(),
            Need::Optional => false,
        };
        self.files.iter().find(|(file, need)| is_faulty(&folder.join(file), *need)).map(|(file, _)| *file)
    }

    fn download(
        &self,
        hub: HFClientBuilder,
        into: &Path,
        progress: Arc<dyn ProgressHandler>,
    ) -> Result<(), HubError> {
        let failed =
            |error: HFError| HubError::Download { model: self.name.to_owned(), reason: error.to_string() };
        let http = reqwest::Client::builder().user_agent("shortlist").read_timeout(PATIENCE).build();
        let client =
            http.map_err(HFError::from).and_then(|http| hub.client(http).build_sync()).map_err(failed)?;
        let (owner, model) = hf_hub::split_id(self.name);
        let repository = client.model(owner, model);
        for &(file, need) in self.files {
            let request = repository.download_file().filename(file).revision(self.revision).local_dir(into);
            match request.progress(progress.clone()).send() {
                Ok(_) => {}
                Err(HFError::EntryNotFound { .. }) if matches!(need, Need::Optional) => {}
                // The hub asks for a login when a model does not exist, so as not to reveal private ones.
                Err(
                    HFError::EntryNotFound { .. }
                    | HFError::RepoNotFound { .. }
                    | HFError::AuthRequired { .. },
                ) => return Err(HubError::Absent { model: self.name.to_owned(), file }),
                Err(error) => return Err(failed(error)),
            }
        }
        Ok(())
    }
}

fn remove(folder: &Path) -> io::Result<()> {
    if folder.exists() { fs::remove_dir_all(folder) } else { Ok(()) }
}

/// Tells a function the bytes received and the size of the file that is on its way.
pub struct Reporter<F>(pub F);

impl<F: Fn(u64, u64) + Send + Sync> ProgressHandler for Reporter<F> {
    fn on_progress(&self, event: &ProgressEvent) {
        match event {
            ProgressEvent::Download(DownloadEvent::Progress { files }) => {
                files.iter().for_each(|file| self.0(file.bytes_completed, file.total_bytes));
            }
            ProgressEvent::Download(DownloadEvent::AggregateProgress {
                bytes_completed,
                total_bytes,
                ..
            }) => {
                self.0(*bytes_completed, *total_bytes);
            }
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests;
