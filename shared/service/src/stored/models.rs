//! The models that training has promoted: the pointers to them, and their objects.

use std::sync::Arc;

use jiff::Timestamp;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use shortlist_rank::{Model, deep::Boost};

use super::{
    heads::{Heads, Organisation, Role},
    segment::Segment,
};
use crate::{Name, Store, error::Result};

pub const FOLDER: &str = "models/";

/// What training has made for one role, or for all. It lies in the record whose counter covers it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Learning {
    /// Oldest first. The last is in use, and the others can be gone back to.
    pub models: Vec<Trained>,
    /// How many decisions had been taken at the last training, whatever came of it.
    pub tried_on: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trained {
    /// Block 0 of the object is its [`Source`]s, and block 1 its weights.
    pub path: String,
    pub at: Timestamp,
    /// The model that made the readings that it learned from.
    pub encoder: String,
    /// The counter of its role, or of the organisation, when it read them.
    pub through: u64,
    /// How many erasures there had been.
    pub erasures: u64,
}

/// How far a model read one role. That tells whom it learned from, without naming anyone.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Source {
    pub role: Name,
    /// The role's counter.
    pub through: u64,
    pub pool_version: u64,
}

impl Trained {
    pub async fn sources(&self, store: &Store) -> Result<Arc<Vec<Source>>> {
        Segment::open(store, &self.path).await?.cached(store, 0).await
    }
}

impl Source {
    /// The role as it is now, unless it has been deleted since.
    pub fn among<'a>(&self, roles: &'a [Heads]) -> Option<&'a Heads> {
        let is_it = |role: &Role| role.name == self.role && !role.deleted && role.born_at <= self.through;
        roles.iter().find(|heads| is_it(&heads.role))
    }
}

/// The weights at `path`, remembered.
pub async fn weights<T: DeserializeOwned + Send + Sync + 'static>(
    store: &Store,
    path: &str,
) -> Result<Arc<T>> {
    let load = async {
        let segment = Segment::load(store, path).await?;
        Ok((segment.block(1)?, segment.stored_bytes()))
    };
    store.wholes.get(path, "", load).await
}

impl Organisation {
    /// The weights shared by all roles.
    pub async fn model(&self, store: &Store) -> Result<Arc<Model>> {
        match self.learning.models.last().filter(|it| Some(&it.encoder) == self.encoder.as_ref()) {
            Some(trained) => weights(store, &trained.path).await,
            None => Ok(Arc::new(Model::shipped())),
        }
    }
}

impl Heads {
    /// The role's own model. A fresh start, an erasure from its log or a new encoder ends its use in the very
    /// revision that brings it, before anything has cleared the pointer.
    pub fn boost_in_use(&self) -> Option<&Trained> {
        self.role.learning.models.last().filter(|trained| {
            Some(&trained.encoder) == self.organisation.encoder.as_ref()
                && self.role.afresh_at.max(self.role.cleared_at) <= trained.through
        })
    }

    pub async fn boost(&self, store: &Store) -> Result<Option<Arc<Boost>>> {
        match self.boost_in_use() {
            Some(trained) => weights(store, &trained.path).await.map(Some),
            None => Ok(None),
        }
    }
}
