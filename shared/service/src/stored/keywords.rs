//! The readings of a role's keywords. They are stored so that only one function needs the encoder.

use serde::{Deserialize, Serialize};
use shortlist_domain::Reading;

use super::{
    document::{Document, Versioned, key},
    heads::Role,
};
use crate::{Error, Name, Store, error::Result, ports::RecordKey};

pub const KEYWORDS: &str = "keywords";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Keywords {
    role: Name,
    phrases: Vec<String>,
    encoder: String,
    readings: Packed,
}

/// Readings in a record: in postcard's encoding, as hex digits.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Packed(String);

impl Packed {
    pub fn new(readings: &[Reading]) -> Self {
        Self(hex::encode(postcard::to_stdvec(readings).expect("readings know their lengths")))
    }

    pub fn unpack(&self, record: &RecordKey) -> Result<Vec<Reading>> {
        let readings = hex::decode(&self.0).ok().and_then(|bytes| postcard::from_bytes(&bytes).ok());
        readings.ok_or_else(|| Error::Corrupt(format!("the record {}/{}", record.partition, record.sort)))
    }
}

impl Keywords {
    pub fn new(role: &Role, encoder: &str, readings: &[Reading]) -> Self {
        Self {
            role: role.name.clone(),
            phrases: role.settings.keywords.clone(),
            encoder: encoder.into(),
            readings: Packed::new(readings),
        }
    }

    pub async fn read(store: &Store, role: &Name) -> Result<Option<Versioned<Self>>> {
        store.get(key(KEYWORDS, role)).await
    }

    pub fn are_for(&self, role: &Role, encoder: &str) -> bool {
        self.phrases == role.settings.keywords && self.encoder == encoder
    }

    pub fn readings(&self) -> Result<Vec<Reading>> {
        self.readings.unpack(&self.key())
    }
}

impl Document for Keywords {
    fn key(&self) -> RecordKey {
        key(KEYWORDS, &self.role)
    }
}
