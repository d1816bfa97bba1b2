//! The prepared weights. Their file is laid out as the kernels read them, so loading is only a checksum.

use std::{io, path::Path};

use bytemuck::{Pod, Zeroable};
use memmap2::{Mmap, MmapMut};

use super::{
    HIDDEN, INTERMEDIATE, LAYERS, VOCABULARY,
    multiply::{Linear, PANEL, PanelBlock, PanelScales},
    normalise::Norm,
    quantise::BLOCK,
};
use crate::{EncoderError, MAX_TOKENS, kernel};

/// The file's name. Raise its number, and that in [`SIGNATURE`], whenever its layout or its values change.
pub(crate) const FILE: &str = "int8-v1.bin";
const SIGNATURE: [u8; 16] = *b"shortlist int8 1";

/// The whole file.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Contents {
    signature: [u8; 16],
    /// The CRC-32 of `model`.
    checksum: u32,
    /// Starts `model` on a cache line.
    padding: [u8; 44],
    model: Model,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Model {
    pub layers: [Layer; LAYERS],
    pub embedding_norm: Norm,
    /// With the embedding of the first segment added, since no text has another.
    pub positions: [[f32; HIDDEN]; MAX_TOKENS],
    pub words: [Word; VOCABULARY],
}

/// A token's embedding: `values` times `scale`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Word {
    pub scale: f32,
    pub values: [i8; HIDDEN],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Layer {
    /// To query, key and value, side by side.
    pub project: Project,
    /// From the heads' answers back to one vector.
    pub merge: Merge,
    pub attention_norm: Norm,
    pub expand: Expand,
    pub contract: Contract,
    pub output_norm: Norm,
}

/// Declares the storage of a [`Linear`] of one size. `Pod` cannot be derived for a generic type.
macro_rules! stored_linear {
    ($name:ident, $inputs:expr, $outputs:expr) => {
        #[derive(Clone, Copy, Pod, Zeroable)]
        #[repr(C)]
        pub(super) struct $name {
            gain: [f32; $inputs],
            shift: [f32; $inputs],
            scales: [PanelScales; $outputs / PANEL],
            blocks: [PanelBlock; $outputs / PANEL * $inputs / BLOCK],
        }

        impl $name {
            pub fn get(&self) -> Linear<'_> {
                Linear { gain: &self.gain, shift: &self.shift, scales: &self.scales, blocks: &self.blocks }
            }

            pub fn set(&mut self, linear: Linear) {
                self.gain.copy_from_slice(linear.gain);
                self.shift.copy_from_slice(linear.shift);
                self.scales.copy_from_slice(linear.scales);
                self.blocks.copy_from_slice(linear.blocks);
            }
        }
    };
}

stored_linear!(Project, HIDDEN, 3 * HIDDEN);
stored_linear!(Merge, HIDDEN, HIDDEN);
stored_linear!(Expand, HIDDEN, INTERMEDIATE);
stored_linear!(Contract, INTERMEDIATE, HIDDEN);

/// A whole and checked [`Model`], in a file or in memory.
pub(super) struct Weights(Mmap);

impl Weights {
    pub fn open(path: &Path) -> Result<Self, EncoderError> {
        let bytes = kernel::map_file(path).map_err(EncoderError::file(path))?;
        let is_whole = bytemuck::try_from_bytes::<Contents>(&bytes).is_ok_and(|contents| {
            contents.signature == SIGNATURE && contents.checksum == checksum(&contents.model)
        });
        if !is_whole {
            return Err(EncoderError::unusable(path, "it is damaged; write it again with `shortlist model`"));
        }
        Ok(Self(bytes))
    }

    /// Lets `fill` write a model that starts as zeros.
    pub fn build(fill: impl FnOnce(&mut Model)) -> io::Result<Self> {
        let mut bytes = MmapMut::map_anon(size_of::<Contents>())?;
        let contents: &mut Contents = bytemuck::from_bytes_mut(&mut bytes);
        fill(&mut contents.model);
        contents.signature = SIGNATURE;
        contents.checksum = checksum(&contents.model);
        bytes.make_read_only().map(Self)
    }

    pub fn model(&self) -> &Model {
        &bytemuck::from_bytes::<Contents>(&self.0).model
    }

    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }
}

fn checksum(model: &Model) -> u32 {
    crc32fast::hash(bytemuck::bytes_of(model))
}
