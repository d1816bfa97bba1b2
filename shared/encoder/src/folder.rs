//! A model's folder: which files it has, and the id that their contents give it.

use std::{
    fs,
    path::{Path, PathBuf},
};

use crate::{EncoderError, digest, int8, pooling::Pooling};

pub(crate) const GRAPH: &str = "onnx/model.onnx";
/// Where a large export keeps its weights.
pub(crate) const GRAPH_DATA: &str = "onnx/model.onnx_data";
/// Where an export has its graph if it is not in a sentence-transformers folder.
const BARE_GRAPH: &str = "model.onnx";
pub(crate) const TOKENIZER: &str = "tokenizer.json";
pub(crate) const POOLING: &str = "1_Pooling/config.json";
pub(crate) const MODULES: &str = "modules.json";

/// The SHA-256 of all-MiniLM-L6-v2's graph.
pub(crate) const DEFAULT_GRAPH: &str = "759c3cd2b7fe7e93933ad23c4c9181b7396442a2ed746ec7c1d46192c469c46e";
/// The SHA-256 of all-MiniLM-L6-v2's tokenizer.
pub(crate) const DEFAULT_TOKENIZER: &str = "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0";

/// Every file that can decide what a model's vectors are.
const FILES: [&str; 10] = [
    GRAPH,
    GRAPH_DATA,
    "onnx/model.onnx.data",
    BARE_GRAPH,
    "model.onnx_data",
    "model.onnx.data",
    int8::FILE,
    POOLING,
    MODULES,
    TOKENIZER,
];

/// What a model's folder holds.
pub(crate) struct ModelFolder {
    pub path: PathBuf,
    /// Only the default model can do without one, by its prepared weights.
    pub graph: Option<PathBuf>,
    pub pooling: Pooling,
    pub id: String,
    pub is_default: bool,
}

impl ModelFolder {
    pub fn open(path: &Path) -> Result<Self, EncoderError> {
        let find = |file| Some(path.join(file)).filter(|file| file.is_file());
        let missing = |file| EncoderError::Missing { folder: path.to_owned(), file };
        let tokenizer = digest_of(&find(TOKENIZER).ok_or_else(|| missing(TOKENIZER))?)?;
        let pooling = Pooling::of_folder(path)?;
        let graph = find(GRAPH).or_else(|| find(BARE_GRAPH));
        let could_be_default = tokenizer == DEFAULT_TOKENIZER && pooling == Pooling::Mean;
        let weights = match &graph {
            Some(graph) => digest_with_data(graph)?,
            None if could_be_default && find(int8::FILE).is_some() => DEFAULT_GRAPH.to_owned(),
            None => return Err(missing(GRAPH)),
        };

        let is_default = could_be_default && weights == DEFAULT_GRAPH;
        let digest = digest::of_bytes(format!("{weights} {tokenizer} {}", pooling.name()).as_bytes());
        let id = format!("{}-{}", if is_default { "all-MiniLM-L6-v2" } else { "model" }, &digest[..16]);
        Ok(Self { path: path.to_owned(), graph, pooling, id, is_default })
    }

    /// Copies the model to `target`. Given `int8_weights`, those take the place of the much larger graph.
    pub fn copy_to(&self, target: &Path, int8_weights: Option<&[u8]>) -> Result<(), EncoderError> {
        let is_in_use = FILES.iter().any(|file| target.join(file).exists());
        if is_in_use && !Self::open(target).is_ok_and(|found| found.id == self.id) {
            return Err(EncoderError::unusable(
                target,
                "it holds another model's files; name an empty folder",
            ));
        }
        let write = |file, bytes: &[u8]| {
            let path = target.join(file);
            fs::create_dir_all(path.parent().unwrap_or(target))
                .and_then(|()| digest::write_atomically(&path, bytes))
                .map_err(EncoderError::file(&path))
        };
        let copy = |file| {
            let source = self.path.join(file);
            write(file, &fs::read(&source).map_err(EncoderError::file(&source))?)
        };
        match int8_weights {
            Some(weights) => write(int8::FILE, weights).and_then(|()| copy(TOKENIZER)),
            None => FILES.into_iter().filter(|file| self.path.join(file).is_file()).try_for_each(copy),
        }
    }
}

/// The digest of a graph, followed by that of any weights which lie beside it.
fn digest_with_data(graph: &Path) -> Result<String, EncoderError> {
    let data = ["onnx_data", "onnx.data"].map(|extension| graph.with_extension(extension));
    [graph]
        .into_iter()
        .chain(data.iter().map(PathBuf::as_path).filter(|file| file.is_file()))
        .map(digest_of)
        .collect()
}

fn digest_of(file: &Path) -> Result<String, EncoderError> {
    digest::of_file(file).map_err(EncoderError::file(file))
}
