//! The record that points at a subject's models, and going back from one to the one before.

use super::{Outcome, Report};
use crate::{
    Error, Name, Occurrence, Store,
    error::Result,
    ports::Write,
    store::retrying,
    stored::{
        document::Versioned,
        heads::{Heads, Organisation},
        journal,
        models::Learning,
    },
};

pub(super) enum Holder {
    Shared(Versioned<Organisation>),
    Role(Box<Heads>),
}

impl Holder {
    pub async fn read(store: &Store, subject: Option<&Name>) -> Result<Self> {
        Ok(match subject {
            None => Self::Shared(Organisation::read(store).await?),
            Some(role) => Self::Role(Box::new(Heads::read(store, role).await?)),
        })
    }

    pub fn organisation(&self) -> &Organisation {
        match self {
            Self::Shared(organisation) => organisation,
            Self::Role(heads) => &heads.organisation,
        }
    }

    pub fn learning(&self) -> &Learning {
        match self {
            Self::Shared(organisation) => &organisation.learning,
            Self::Role(heads) => &heads.role.learning,
        }
    }

    /// The writes that store `learning` and say why. Another model is another revision, so its roles re-rank.
    pub fn change(
        self,
        store: &Store,
        learning: Learning,
        (outcome, detail): (Outcome, String),
        by: Option<&str>,
    ) -> (Report, Vec<Write>) {
        let rise = u64::from(learning.models.last() != self.learning().models.last());
        let report = Report { shared: matches!(self, Self::Shared(_)), outcome, detail };
        let note =
            |role, revision| journal::note(store, role, revision, by, Occurrence::Training(report.clone()));
        let writes = match self {
            Self::Shared(mut organisation) => {
                (organisation.learning, organisation.counter) = (learning, organisation.counter + rise);
                // Each ranking holds a copy of the shared weights that made it, which an erasure could not find.
                if rise > 0 {
                    organisation.cleared_at = organisation.counter;
                }
                vec![organisation.put(), note(None, organisation.counter)]
            }
            Self::Role(heads) if heads.role.deleted => {
                let mut role = heads.role;
                role.learning = learning;
                vec![role.put()]
            }
            Self::Role(mut heads) => {
                heads.role.learning = learning;
                heads.role.counter += rise;
                vec![heads.role.put(), note(Some(&heads.role.name), heads.revision())]
            }
        };
        (report, writes)
    }
}

/// Gives up the subject's model for the one before it, or for none.
pub async fn go_back(store: &Store, subject: Option<&Name>, by: &str) -> Result<Report> {
    retrying(|| async {
        let holder = Holder::read(store, subject).await?;
        let mut learning = holder.learning().clone();
        if learning.models.pop().is_none() {
            return Err(Error::Conflict(match subject {
                None => {
                    "the shared weights are those that came with Shortlist; there are no earlier ones".into()
                }
                Some(role) => format!("the role {:?} has no model of its own to go back from", role.as_str()),
            }));
        }
        let detail = match (learning.models.last(), subject) {
            (Some(earlier), _) => format!("back to the model of {:.0}", earlier.at),
            (None, None) => "back to the weights that came with Shortlist".into(),
            (None, Some(_)) => "back to the shared weights alone".into(),
        };
        let (report, writes) = holder.change(store, learning, (Outcome::RolledBack, detail), Some(by));
        store.commit(writes).await.map(|()| report)
    })
    .await
}
