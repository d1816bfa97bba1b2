//! Makes the 8-bit weights from the default model's ONNX file. The result is the same on every CPU.

use std::path::Path;

use rayon::prelude::*;
use tract_onnx::{pb::GraphProto, prelude::Framework};

use super::{
    HIDDEN, LAYERS,
    attention::{channel_at, query_scale},
    calibration::{self, Spread},
    dense::{Dense, Rounded},
    normalise::Norm,
    weights::{Model, Weights},
};
use crate::{EncoderError, kernel::Kernel, tokenizer::Tokenizer};

/// Why a missing tensor is a bug of ours, and no fault of the file.
const PINNED: &str = "the graph with the pinned hash has this tensor";

pub(super) fn from_graph(
    path: &Path,
    tokenizer: &Tokenizer,
    kernel: Kernel,
) -> Result<Weights, EncoderError> {
    let texts: Vec<_> =
        calibration::TEXTS.lines().map(|text| tokenizer.tokens(text)).collect::<Result<_, _>>()?;
    let file =
        tract_onnx::onnx().proto_model_for_path(path).map_err(|error| EncoderError::unusable(path, error))?;
    let mut graph = Graph(file.graph.expect(PINNED));
    let fill = |model: &mut Model| {
        graph.copy_embeddings(model);
        for (index, layer) in model.layers.iter_mut().enumerate() {
            layer.attention_norm = graph.norm(&format!("encoder.layer.{index}.attention.output"));
            layer.output_norm = graph.norm(&format!("encoder.layer.{index}.output"));
        }
        let linears: Vec<Dense> = (0..LAYERS).flat_map(|layer| graph.linears(layer)).collect();
        // A first, coarser model is good enough to show where each layer's inputs lie.
        set_linears(model, &linears, &[]);
        let spreads = calibration::measure(model, &texts, kernel);
        set_linears(model, &linears, &spreads);
    };
    Weights::build(fill).map_err(EncoderError::file(path))
}

fn set_linears(model: &mut Model, linears: &[Dense], spreads: &[Spread]) {
    let rounded: Vec<Rounded> =
        linears.par_iter().enumerate().map(|(index, dense)| dense.round(spreads.get(index))).collect();
    for (layer, [project, merge, expand, contract]) in model.layers.iter_mut().zip(rounded.as_chunks().0) {
        layer.project.set(project.get());
        layer.merge.set(merge.get());
        layer.expand.set(expand.get());
        layer.contract.set(contract.get());
    }
}

/// The ONNX graph. Each tensor is freed as it is read.
struct Graph(GraphProto);

impl Graph {
    fn take(&mut self, name: &str) -> Vec<f32> {
        let tensor = self.0.initializer.iter_mut().find(|tensor| tensor.name == name).expect(PINNED);
        std::mem::take(&mut tensor.raw_data)
            .as_chunks()
            .0
            .iter()
            .map(|&bytes| f32::from_le_bytes(bytes))
            .collect()
    }

    fn norm(&mut self, module: &str) -> Norm {
        let mut take = |part| self.take(&format!("{module}.LayerNorm.{part}")).try_into().expect(PINNED);
        Norm { gain: take("weight"), bias: take("bias") }
    }

    fn copy_embeddings(&mut self, model: &mut Model) {
        model.embedding_norm = self.norm("embeddings");
        let segments = self.take("embeddings.token_type_embeddings.weight");
        let positions = self.take("embeddings.position_embeddings.weight");
        for (position, values) in model.positions.iter_mut().zip(positions.chunks(HIDDEN)) {
            *position = std::array::from_fn(|channel| values[channel] + segments[channel]);
        }
        let words = self.take("embeddings.word_embeddings.weight");
        for (word, values) in model.words.iter_mut().zip(words.chunks(HIDDEN)) {
            word.scale = values.iter().map(|value| value.abs()).fold(f32::MIN_POSITIVE, f32::max) / 127.0;
            word.values = std::array::from_fn(|channel| (values[channel] / word.scale).round() as i8);
        }
    }

    /// The export names a bias after its module, but weights only through the node that uses them.
    fn dense(&mut self, layer: usize, module: &str) -> Dense {
        let bias = self.take(&format!("encoder.layer.{layer}.{}.bias", module.replace('/', ".")));
        let node = format!("/encoder/layer.{layer}/{module}/MatMul");
        let name =
            self.0.node.iter().find(|candidate| candidate.name == node).expect(PINNED).input[1].clone();
        let weights = self.take(&name);
        let column = |output| weights[output..].iter().step_by(bias.len()).copied().collect();
        Dense { columns: (0..bias.len()).map(column).collect(), bias }
    }

    /// One layer's four linear layers, with attention's channels in the order that its kernel wants.
    fn linears(&mut self, layer: usize) -> [Dense; 4] {
        let mut project = Dense { columns: Vec::new(), bias: Vec::new() };
        for (part, scale) in [("query", query_scale()), ("key", 1.0), ("value", 1.0)] {
            let Dense { columns, bias } = self.dense(layer, &format!("attention/self/{part}"));
            for channel in (0..HIDDEN).map(channel_at) {
                project.columns.push(columns[channel].iter().map(|weight| weight * scale).collect());
                project.bias.push(bias[channel] * scale);
            }
        }
        let mut merge = self.dense(layer, "attention/output/dense");
        for column in &mut merge.columns {
            *column = (0..HIDDEN).map(|place| column[channel_at(place)]).collect();
        }
        [project, merge, self.dense(layer, "intermediate/dense"), self.dense(layer, "output/dense")]
    }
}
