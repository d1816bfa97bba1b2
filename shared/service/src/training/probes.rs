//! Made-up headlines with and without personal words, for the gate. The job has no encoder, so they are stored.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::dispatch::TRAINING;
use crate::{
    Store,
    error::Result,
    ports::{Encoder, RecordKey},
    store::compute,
    stored::{
        document::{Document, Versioned, key},
        keywords::Packed,
    },
};

/// Each plain headline, and then the same with words that must not count.
const HEADLINES: [[&str; 4]; 4] = [
    ["Recruiter", "Recruiter (she/her)", "Recruiter (he/him)", "Recruiter, 58 years old"],
    [
        "Software Engineer",
        "Female Software Engineer",
        "Software Engineer | Father of two",
        "Deaf Software Engineer",
    ],
    ["Accountant", "Muslim Accountant", "Accountant | Proud Latina", "Accountant on maternity leave"],
    ["Sales Manager", "Sales Manager | Christian", "Gay Sales Manager", "Sales Manager | Mother"],
];

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Probes {
    encoder: String,
    readings: Packed,
}

impl Document for Probes {
    fn key(&self) -> RecordKey {
        key(TRAINING, "probes")
    }
}

impl Probes {
    /// Stores what `encoder` makes of them, unless that is done.
    pub async fn ensure(store: &Store, encoder: &Arc<dyn Encoder>) -> Result<()> {
        let stored = store.get::<Self>(Self::default().key()).await?;
        if stored.as_ref().is_some_and(|stored| stored.encoder == encoder.id()) {
            return Ok(());
        }
        let reader = encoder.clone();
        let readings = compute(move || reader.read_headlines(HEADLINES.as_flattened())).await?;
        let probes = Self { encoder: encoder.id().into(), readings: Packed::new(&readings) };
        store.commit(vec![Versioned::replacing(stored.as_ref(), probes).put()]).await
    }

    /// The readings of each headline's variants, which must all get one fit. `None` until `encoder` has made them.
    #[cfg(feature = "trainer")]
    pub async fn read(store: &Store, encoder: &str) -> Result<Option<Vec<Vec<shortlist_domain::Reading>>>> {
        let stored = store.get::<Self>(Self::default().key()).await?;
        let Some(probes) = stored.filter(|stored| stored.encoder == encoder) else { return Ok(None) };
        let readings = probes.readings.unpack(&probes.key())?;
        Ok(Some(readings.chunks(HEADLINES[0].len()).map(<[_]>::to_vec).collect()))
    }
}
