//! What is known of a person across roles. It is stored under each of their keys, since pools may know them by any.

use std::{collections::BTreeMap, sync::Arc};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use shortlist_domain::{Candidate, Key};

use super::{
    document::{Document, key},
    heads::Organisation,
};
use crate::{Name, Store, error::Result, ports::RecordKey};

const DO_NOT_CONTACT: &str = "do-not-contact";

/// The keys under which a candidate's marks are kept: few enough to be written with a decision.
pub fn keys_of(candidate: &Candidate) -> impl Iterator<Item = Key> + Clone {
    candidate.keys().take(8)
}

/// The roles in which someone is starred.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Stars {
    pub person: Key,
    /// The role's counter at the star. A role that has since been deleted or started afresh no longer counts.
    pub roles: BTreeMap<Name, u64>,
}

impl Stars {
    pub fn address(person: Key) -> RecordKey {
        key(format!("stars#{person}"), "roles")
    }
}

impl Document for Stars {
    fn key(&self) -> RecordKey {
        Self::address(self.person)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct DoNotContact {
    pub person: Key,
    pub by: String,
    pub at: Timestamp,
}

impl DoNotContact {
    pub fn address(person: Key) -> RecordKey {
        key(DO_NOT_CONTACT, person)
    }

    /// Every marked key, in order.
    pub async fn all(store: &Store, organisation: &Organisation) -> Result<Arc<Vec<Key>>> {
        let load = async {
            let keys: Vec<Key> =
                store.list::<Self>(DO_NOT_CONTACT).await?.iter().map(|mark| mark.person).collect();
            let bytes = size_of_val(&*keys);
            Ok((keys, bytes))
        };
        store.wholes.get(DO_NOT_CONTACT, &organisation.counter.to_string(), load).await
    }
}

impl Document for DoNotContact {
    fn key(&self) -> RecordKey {
        Self::address(self.person)
    }
}
