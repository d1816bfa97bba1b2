//! What the encoder makes of a text.

use serde::{Deserialize, Serialize};

/// All that ranking needs to know of one headline or keyword phrase. It holds none of the text.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Reading {
    #[serde(with = "serde_bytes")]
    vector: Vec<u8>,
    scale: f32,
}

impl Reading {
    /// The reading of a text of which only its unit vector is known.
    pub fn plain(vector: &[f32]) -> Self {
        let scale = vector.iter().fold(f32::MIN_POSITIVE, |most, x| most.max(x.abs())) / 127.0;
        Self { vector: vector.iter().map(|x| (x / scale).round() as i8 as u8).collect(), scale }
    }

    /// The vector of the text's main job, as a learner's input.
    pub fn vector(&self) -> Vec<f32> {
        self.vector.iter().map(|&byte| f32::from(byte as i8) * self.scale).collect()
    }
}
