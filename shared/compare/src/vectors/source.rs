//! Where a file of word vectors is: on this machine, or on Hugging Face.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use hf_hub::{HFClient, HFClientBuilder, HFClientSync, HFError, progress::ProgressHandler};

/// How long a server may stay silent before a download counts as broken.
const PATIENCE: Duration = Duration::from_secs(120);
/// How the name of a file of word vectors ends.
const ENDINGS: [&str; 6] = [".bin", ".vec", ".txt", ".w2v", ".gz", ".zip"];

/// The three kinds of pretrained word vectors.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    /// By default, Google News.
    Word2vec,
    /// By default, Wikipedia and Gigaword.
    Glove,
    /// By default, English Common Crawl, with subwords.
    Fasttext,
}

impl Family {
    /// Every family.
    pub const ALL: [Self; 3] = [Self::Word2vec, Self::Glove, Self::Fasttext];

    /// The name of its method.
    pub fn name(self) -> &'static str {
        ["word2vec", "glove", "fasttext"][self as usize]
    }

    /// The best-known vectors of this family.
    pub fn default_source(self) -> Source {
        let (repository, file) = match self {
            Self::Word2vec => {
                ("NathaNn1111/word2vec-google-news-negative-300-bin", "GoogleNews-vectors-negative300.bin")
            }
            Self::Glove => ("stanfordnlp/glove", "glove.6B.zip"),
            Self::Fasttext => ("facebook/fasttext-en-vectors", "model.bin"),
        };
        Source::Hub { repository: repository.into(), file: Some(file.into()) }
    }
}

/// Where word vectors are.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Source {
    /// A file on this machine.
    File(PathBuf),
    /// A model repository on Hugging Face.
    Hub {
        /// As `owner/name`.
        repository: String,
        /// May be left out if the repository has only one file of vectors.
        file: Option<String>,
    },
}

/// Why word vectors cannot be found or fetched.
#[derive(Debug, thiserror::Error)]
pub enum SourceError {
    /// The name is no file, and cannot be a repository.
    #[error(
        "there is no file {0}; name a file of word vectors, or a Hugging Face repository such as owner/name"
    )]
    NoFile(String),
    /// The hub answered, but not with the file.
    #[error("there is no file {0}, here or in a public repository on Hugging Face")]
    Absent(String),
    /// The repository has no file of vectors, or several.
    #[error("name the file to read, as {repository}/FILE; those that could hold word vectors are {files:?}")]
    WhichFile {
        /// The repository.
        repository: String,
        /// Its files that could be meant.
        files: Vec<String>,
    },
    /// The download did not finish.
    #[error("cannot download {name}; check the connection and try again, or name a file ({reason})")]
    Download {
        /// What was asked for.
        name: String,
        /// What went wrong.
        reason: String,
    },
}

impl Source {
    /// What a user means by `name`: a file, `owner/name` or `owner/name/file`.
    pub fn named(name: &str) -> Result<Self, SourceError> {
        if Path::new(name).is_file() {
            return Ok(Self::File(name.into()));
        }
        let is_word = |part: &&str| {
            part.starts_with(|first: char| first.is_ascii_alphanumeric())
                && part.chars().all(|letter| letter.is_ascii_alphanumeric() || "-_.".contains(letter))
        };
        let parts: Vec<&str> = name.split('/').collect();
        match &parts[..] {
            // A mistyped path must not become a request to the hub.
            [owner, repository, file @ ..]
                if parts.iter().all(is_word) && !Path::new(owner).is_dir() && !holds_vectors(repository) =>
            {
                let file = (!file.is_empty()).then(|| file.join("/"));
                Ok(Self::Hub { repository: format!("{owner}/{repository}"), file })
            }
            _ => Err(SourceError::NoFile(name.to_owned())),
        }
    }
}

fn holds_vectors(file: &str) -> bool {
    ENDINGS.iter().any(|ending| file.ends_with(ending))
}

/// Hugging Face, and its usual cache on this machine.
pub struct Hub(HFClientSync);

impl Hub {
    /// The hub that the environment names.
    pub fn new() -> Result<Self, SourceError> {
        Self::with(HFClient::builder())
    }

    pub(super) fn with(builder: HFClientBuilder) -> Result<Self, SourceError> {
        let http = reqwest::Client::builder().user_agent("shortlist").read_timeout(PATIENCE).build();
        let client = http.map_err(HFError::from).and_then(|http| builder.client(http).build_sync());
        client.map(Self).map_err(|error| failure("word vectors", error))
    }

    /// The file of `source`, if it is already on this machine.
    pub fn at_hand(&self, source: &Source) -> Option<PathBuf> {
        match source {
            Source::File(path) => Some(path.clone()),
            Source::Hub { repository, file } => {
                let (owner, name) = hf_hub::split_id(repository);
                self.0
                    .model(owner, name)
                    .download_file()
                    .filename(file.as_ref()?)
                    .local_files_only(true)
                    .send()
                    .ok()
            }
        }
    }

    /// The file of `source`, which is downloaded unless it is at hand.
    pub fn fetch(&self, source: &Source, progress: Arc<dyn ProgressHandler>) -> Result<PathBuf, SourceError> {
        let (repository, file) = match source {
            Source::File(path) => return Ok(path.clone()),
            Source::Hub { repository, file: Some(file) } => (repository, file.clone()),
            Source::Hub { repository, file: None } => (repository, self.only_file(repository)?),
        };
        if let Some(path) =
            self.at_hand(&Source::Hub { repository: repository.clone(), file: Some(file.clone()) })
        {
            return Ok(path);
        }
        let (owner, name) = hf_hub::split_id(repository);
        let download = self.0.model(owner, name).download_file().filename(&file).progress(progress).send();
        download.map_err(|error| failure(&format!("{repository}/{file}"), error))
    }

    fn only_file(&self, repository: &str) -> Result<String, SourceError> {
        let (owner, name) = hf_hub::split_id(repository);
        let info = self.0.model(owner, name).info().send().map_err(|error| failure(repository, error))?;
        let files = info.siblings.into_iter().flatten().map(|sibling| sibling.rfilename);
        match <[String; 1]>::try_from(files.filter(|file| holds_vectors(file)).collect::<Vec<_>>()) {
            Ok([file]) => Ok(file),
            Err(files) => Err(SourceError::WhichFile { repository: repository.to_owned(), files }),
        }
    }
}

fn failure(name: &str, error: HFError) -> SourceError {
    match error {
        HFError::EntryNotFound { .. } | HFError::RepoNotFound { .. } | HFError::AuthRequired { .. } => {
            SourceError::Absent(name.to_owned())
        }
        _ => SourceError::Download { name: name.to_owned(), reason: error.to_string() },
    }
}
