//! The weights shared by all roles.

use serde::{Deserialize, Serialize};

use crate::{network::Network, prior::Prior};

/// The weights shared by all roles: the prior's calibration, and the RankNet that weighs the evidence of decisions.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Model {
    pub(crate) prior: Prior,
    pub(crate) network: Network,
}

impl Model {
    /// The weights that come with the product, as `shortlist train` wrote them.
    pub fn shipped() -> Self {
        serde_json::from_str(include_str!("../data/model.json")).expect("the shipped weights are a model")
    }
}
