//! Takes models out of use and out of storage, whether or not a job ever runs again.

use shortlist_rank::{Model, deep::Boost};

use super::{Outcome, dispatch::Ledger, holder::Holder};
use crate::{
    Error, Store,
    error::Result,
    ports::Write,
    store::retrying,
    stored::{
        heads::{Heads, Organisation},
        models::{FOLDER, Learning, Trained},
        segment::Segment,
    },
};

/// Why a model may not be used.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Bar {
    Erasure,
    FreshStart,
    Encoder,
    Lost,
}

impl Bar {
    fn reason(self) -> &'static str {
        match self {
            Self::Erasure => "it may have learned from someone who was erased",
            Self::FreshStart => "the role started afresh",
            Self::Encoder => "it learned from another encoder's vectors",
            Self::Lost => "its stored weights are missing or damaged",
        }
    }
}

/// [`retire`], at the cost of one listing where nothing was ever trained. `roles` is read again if it may have changed.
pub(crate) async fn retire_any(store: &Store, roles: &mut Vec<Heads>) -> Result<()> {
    let points = |heads: &Heads| {
        [&heads.role.learning, &heads.organisation.learning].iter().any(|it| !it.models.is_empty())
    };
    if roles.iter().any(points) || !store.objects.list(FOLDER).await?.is_empty() {
        retire(store).await?;
        *roles = Heads::list(store).await?;
    }
    Ok(())
}

/// Retires the models that may no longer be used, and removes every object that no pointer names.
pub(crate) async fn retire(store: &Store) -> Result<()> {
    // Listed first, so that whatever is listed and then promoted is seen in the pointers.
    let stored: Vec<String> = store.objects.list(FOLDER).await?.into_iter().map(|it| it.path).collect();
    let open = Ledger::read(store).await?.value.open;
    let organisation = Organisation::read(store).await?;
    // A job that is running may be about to promote what it has stored, but never past an erasure.
    let spared = open.filter(|_| organisation.purged == organisation.erasures).map(|ticket| ticket.folder());

    let in_use = retrying(|| async {
        let roles = Heads::list(store).await?;
        let own = roles.iter().filter(|heads| !heads.role.learning.models.is_empty());
        let own = own.map(|heads| Holder::Role(Box::new(heads.clone())));
        let mut in_use = Vec::new();
        for holder in own.chain([Holder::read(store, None).await?]).collect::<Vec<_>>() {
            match holder.bar(store, &roles, &stored).await? {
                None => in_use.extend(holder.learning().models.iter().map(|it| it.path.clone())),
                Some(bar) => store.commit(holder.retired(store, bar)).await?,
            }
        }
        Ok(in_use)
    })
    .await?;
    let is_needed =
        |path: &String| in_use.contains(path) || spared.as_ref().is_some_and(|it| path.starts_with(it));
    store.remove(stored.into_iter().filter(|path| !is_needed(path)).collect()).await
}

impl Holder {
    /// The earlier models learned from the same logs as the latest, so they all go together.
    fn retired(self, store: &Store, bar: Bar) -> Vec<Write> {
        // What it learned from is to be learned again, unless a fresh start has set that aside.
        let tried_on = if bar == Bar::FreshStart { self.learning().tried_on } else { 0 };
        let learning = Learning { models: Vec::new(), tried_on };
        self.change(store, learning, (Outcome::Retired, bar.reason().into()), None).1
    }

    async fn bar(&self, store: &Store, roles: &[Heads], stored: &[String]) -> Result<Option<Bar>> {
        let is_behind = match self {
            Self::Shared(_) => roles.iter().any(Heads::is_behind),
            Self::Role(heads) => heads.is_behind(),
        };
        for trained in &self.learning().models {
            let check = async {
                // A model that cannot be read would keep its roles from being ranked.
                if is_behind || !stored.contains(&trained.path) {
                    self.check_weights(store, trained).await?;
                }
                self.bar_on(store, trained, roles).await
            };
            match check.await {
                Ok(None) => {}
                Err(Error::Missing(_) | Error::Corrupt(_)) => return Ok(Some(Bar::Lost)),
                barred => return barred,
            }
        }
        Ok(None)
    }

    async fn check_weights(&self, store: &Store, trained: &Trained) -> Result<()> {
        let segment = Segment::load(store, &trained.path).await?;
        match self {
            Self::Shared(_) => segment.block::<Model>(1).map(drop),
            Self::Role(_) => segment.block::<Boost>(1).map(drop),
        }
    }

    pub(super) async fn bar_on(
        &self,
        store: &Store,
        trained: &Trained,
        roles: &[Heads],
    ) -> Result<Option<Bar>> {
        let organisation = self.organisation();
        if Some(&trained.encoder) != organisation.encoder.as_ref() {
            return Ok(Some(Bar::Encoder));
        }
        if matches!(self, Self::Role(heads) if heads.role.deleted || heads.role.afresh_at > trained.through) {
            return Ok(Some(Bar::FreshStart));
        }
        if organisation.erasures == trained.erasures {
            return Ok(None);
        }
        // A deleted role has no log left to show that the person was not in it.
        let sources = trained.sources(store).await?;
        let is_clear =
            sources.iter().all(|it| it.among(roles).is_some_and(|now| now.role.cleared_at <= it.through));
        Ok((!is_clear).then_some(Bar::Erasure))
    }
}
