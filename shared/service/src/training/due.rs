//! Which models are worth training.

use jiff::Timestamp;
use serde::Serialize;
use utoipa::ToSchema;

use super::holder::Holder;
use crate::{
    Name, Store,
    error::Result,
    store::retrying,
    stored::{
        heads::Heads,
        log::{self, Log},
        models::Source,
    },
};

/// How many decisions it takes, since a subject was last trained, for it to be due.
pub const NEW_DECISIONS: u64 = 500;

/// Where a subject's training stands.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
#[schema(as = ModelStatus)]
pub struct Status {
    /// When the model in use was promoted. Null if none was.
    #[schema(value_type = Option<String>, format = DateTime)]
    pub promoted_at: Option<Timestamp>,
    /// How many earlier models can be gone back to.
    pub earlier: usize,
    /// The decisions taken.
    pub decisions: u64,
    /// Those of them since it was last trained.
    pub new_decisions: u64,
    /// Whether something that the model learned from has been undone, changed or withdrawn.
    pub outdated: bool,
    /// Whether the next job will train it.
    pub due: bool,
}

/// Where the training of `subject` stands.
pub async fn status(store: &Store, subject: Option<&Name>) -> Result<Status> {
    retrying(|| async { Holder::read(store, subject).await?.status(store, &Heads::list(store).await?).await })
        .await
}

/// Every subject with its status. The shared weights come first, since a role's model is fitted on top of them.
pub(super) async fn survey(store: &Store) -> Result<Vec<(Option<Name>, Status)>> {
    retrying(|| async {
        let roles = Heads::list(store).await?;
        let mut all = vec![(None, Holder::read(store, None).await?.status(store, &roles).await?)];
        for heads in roles.iter().filter(|heads| !heads.role.deleted) {
            let status = Holder::Role(Box::new(heads.clone())).status(store, &roles).await?;
            all.push((Some(heads.role.name.clone()), status));
        }
        Ok(all)
    })
    .await
}

impl Holder {
    pub async fn status(&self, store: &Store, roles: &[Heads]) -> Result<Status> {
        let decisions = match self {
            // Deleted roles count, so that the sum does not fall behind what was tried.
            Self::Shared(_) => roles.iter().map(|heads| heads.role.decisions).sum(),
            Self::Role(heads) => heads.role.decisions,
        };
        let (learning, mut outdated) = (self.learning(), false);
        if let Some(trained) = learning.models.last() {
            for source in trained.sources(store).await?.iter() {
                outdated = outdated || is_outdated(store, source, roles).await?;
            }
        }
        let new_decisions = decisions.saturating_sub(learning.tried_on);
        Ok(Status {
            promoted_at: learning.models.last().map(|trained| trained.at),
            earlier: learning.models.len().saturating_sub(1),
            decisions,
            new_decisions,
            outdated,
            due: outdated || new_decisions >= NEW_DECISIONS,
        })
    }
}

/// Whether any star or rejection that was read then no longer stands, or may have left the pool.
async fn is_outdated(store: &Store, source: &Source, roles: &[Heads]) -> Result<bool> {
    let Some(heads) = source.among(roles) else { return Ok(true) };
    if heads.pool.cleared_at > source.pool_version {
        return Ok(true);
    }
    if heads.role.counter <= source.through {
        return Ok(false);
    }
    let log = Log::read(store, &heads.role).await?;
    let then = log::standings(log.iter().take_while(|entry| entry.number <= source.through), Some);
    let now = log::standings(log.iter(), Some);
    Ok(then.iter().any(|(key, standing)| {
        let learned = standing.verdict().wanted;
        learned.is_some() && learned != now.get(key).and_then(|standing| standing.verdict().wanted)
    }))
}
