//! What the encoder makes of a text.

use serde::{Deserialize, Serialize};

/// All that ranking needs to know of one headline or keyword phrase. It holds none of the text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reading {
    /// The text's unit vector.
    pub vector: Vec<f32>,
}
