//! The weights shared by all roles.

use serde::{Deserialize, Serialize};

/// The weights shared by all roles.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Model {
    pub(crate) slope: f32,
    pub(crate) middle: f32,
}

impl Model {
    /// The weights that come with the product.
    pub fn shipped() -> Self {
        Self { slope: 10.0, middle: 0.5 }
    }
}
