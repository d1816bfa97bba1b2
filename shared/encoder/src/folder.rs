//! A model's folder: which files it has, and the id that their contents give it.

use std::path::{Path, PathBuf};

use crate::{EncoderError, digest, pooling::Pooling};

pub(crate) const GRAPH: &str = "onnx/model.onnx";
/// Where an export has its graph if it is not in a sentence-transformers folder.
pub(crate) const BARE_GRAPH: &str = "model.onnx";
pub(crate) const TOKENIZER: &str = "tokenizer.json";
pub(crate) const POOLING: &str = "1_Pooling/config.json";
pub(crate) const MODULES: &str = "modules.json";

/// The SHA-256 of all-MiniLM-L6-v2's graph.
pub(crate) const DEFAULT_GRAPH: &str = "759c3cd2b7fe7e93933ad23c4c9181b7396442a2ed746ec7c1d46192c469c46e";
/// The SHA-256 of all-MiniLM-L6-v2's tokenizer.
pub(crate) const DEFAULT_TOKENIZER: &str = "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0";

/// What a model's folder holds.
pub(crate) struct ModelFolder {
    pub path: PathBuf,
    pub graph: PathBuf,
    pub pooling: Pooling,
    pub id: String,
    pub is_default: bool,
}

impl ModelFolder {
    pub fn open(path: &Path) -> Result<Self, EncoderError> {
        let find = |file: &'static str| {
            Some(path.join(file))
                .filter(|file| file.is_file())
                .ok_or_else(|| EncoderError::Missing { folder: path.to_owned(), file })
        };
        let digest_of = |file: &Path| digest::of_file(file).map_err(EncoderError::file(file));
        let tokenizer = digest_of(&find(TOKENIZER)?)?;
        let pooling = Pooling::of_folder(path)?;
        let graph = find(BARE_GRAPH).or_else(|_| find(GRAPH))?;
        let weights = digest_of(&graph)?;

        let is_default =
            weights == DEFAULT_GRAPH && tokenizer == DEFAULT_TOKENIZER && pooling == Pooling::Mean;
        let digest = digest::of_bytes(format!("{weights} {tokenizer} {}", pooling.name()).as_bytes());
        let id = format!("{}-{}", if is_default { "all-MiniLM-L6-v2" } else { "model" }, &digest[..16]);
        Ok(Self { path: path.to_owned(), graph, pooling, id, is_default })
    }
}
