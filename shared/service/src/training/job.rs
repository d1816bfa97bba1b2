//! The training job: reads the decisions, trains what is due, and records what the gate said.

use std::sync::Arc;

use shortlist_rank::{Device, deep};

use super::{
    NEW_DECISIONS, Outcome, Report, Status,
    attempt::Attempt,
    dispatch::{Ledger, Ticket},
    due,
    holder::Holder,
};
use crate::{Error, Name, Store, error::Result, store::retrying, stored::heads::Organisation};

/// How many of a subject's models are kept, counting the one in use.
const KEPT_MODELS: usize = 4;

/// How to train, and whom to tell.
#[derive(Clone)]
pub struct Options {
    /// Where.
    pub device: Device,
    /// For each role's deep RankNet.
    pub deep: deep::Settings,
    /// Hears of each step, with its subject.
    pub watcher: Arc<Watcher>,
}

impl Options {
    /// The usual settings, on the GPU in a build that has the code for one.
    pub fn new(watcher: Arc<Watcher>) -> Self {
        // Three headlines in ten are kept from it already, for the gate.
        Self {
            device: Device::default(),
            deep: deep::Settings { held_out: 0.1, ..Default::default() },
            watcher,
        }
    }
}

/// Hears of a job's progress.
pub type Watcher = dyn Fn(Option<&Name>, Progress) + Send + Sync;

/// One step of a job.
#[derive(Clone, Debug)]
pub enum Progress {
    /// An epoch of a deep RankNet ended.
    Epoch(deep::Epoch),
    /// The subject has nothing to be trained on.
    NotDue(Status),
    /// An erasure or a new encoder is under way, or overtook the training. The subject stays due.
    Postponed,
    /// The result, as the history shows it.
    Recorded(Report),
}

/// Does the work of the job that was submitted as `name`. False, with nothing done, if its ticket is not to be had.
///
/// After an error the ticket stays open, so that the schedule reports the job as failed.
pub async fn run(store: &Store, name: &str, options: &Options) -> Result<bool> {
    let claimed = retrying(|| async {
        let mut ledger = Ledger::read(store).await?;
        let Some(ticket) = ledger.open.as_mut().filter(|it| it.name == name && !it.claimed) else {
            return Ok(None);
        };
        ticket.claimed = true;
        store.commit(vec![ledger.put()]).await.map(|()| ledger.value.open)
    });
    let Some(ticket) = claimed.await? else { return Ok(false) };
    work(store, &ticket, options, |status| status.due).await.map(|()| true)
}

/// Does the same on a store that no other process is using, without waiting for as many new decisions.
pub async fn run_here(store: &Store, options: &Options) -> Result<()> {
    super::retire(store).await?;
    let mut ledger = Ledger::read(store).await?;
    let ticket = ledger.open.insert(Ticket::new(store)).clone();
    store.commit(vec![ledger.put()]).await?;
    work(store, &ticket, options, |it| it.due || it.new_decisions > 0 && it.decisions >= NEW_DECISIONS).await
}

async fn work(store: &Store, ticket: &Ticket, options: &Options, is_due: fn(&Status) -> bool) -> Result<()> {
    let mut failure = None;
    for (subject, status) in due::survey(store).await? {
        let subject = subject.as_ref();
        if !is_due(&status) {
            (options.watcher)(subject, Progress::NotDue(status));
            continue;
        }
        match train(store, ticket, subject, options).await {
            Ok(report) => (options.watcher)(subject, report.map_or(Progress::Postponed, Progress::Recorded)),
            // The role was deleted meanwhile.
            Err(Error::NotFound(_)) => {}
            Err(error) => {
                tracing::error!(?subject, %error, "training failed");
                failure = Some(error);
            }
        }
    }
    failure.map_or(Ok(()), Err)?;
    retrying(|| async {
        let mut ledger = Ledger::read(store).await?;
        if ledger.open.as_ref().is_none_or(|open| open.name != ticket.name) {
            return Ok(());
        }
        ledger.value = Ledger::closed(store, 0);
        store.commit(vec![ledger.put()]).await
    })
    .await
}

async fn train(
    store: &Store,
    ticket: &Ticket,
    subject: Option<&Name>,
    options: &Options,
) -> Result<Option<Report>> {
    let Some(attempt) = retrying(|| Attempt::make(store, ticket, subject, options)).await? else {
        return Ok(None);
    };
    // If it is not promoted after all, no pointer names it, and the schedule removes it.
    if let Some(bytes) = &attempt.trial.passed {
        store.objects.put(&attempt.trained.path, bytes.clone()).await?;
    }
    retrying(|| record(store, subject, &attempt)).await
}

/// `None` if the attempt was overtaken.
async fn record(store: &Store, subject: Option<&Name>, attempt: &Attempt) -> Result<Option<Report>> {
    let Attempt { holder: before, status, trained, trial } = attempt;
    let organisation = Organisation::read(store).await?;
    let holder = match subject {
        None => Holder::Shared(organisation.clone()),
        Some(_) => Holder::read(store, subject).await?,
    };
    // With no erasure since it read, no source needs looking at.
    if organisation.erasures != trained.erasures
        || holder.learning().models != before.learning().models
        || holder.bar_on(store, trained, &[]).await?.is_some()
    {
        return Ok(None);
    }
    let (mut learning, mut detail) = (holder.learning().clone(), trial.account.clone());
    learning.tried_on = status.decisions;
    if status.outdated {
        learning.models.clear();
        detail += "; the model before was outdated, and is removed";
    }
    learning.models.extend(trial.passed.is_some().then(|| trained.clone()));
    learning.models.drain(..learning.models.len().saturating_sub(KEPT_MODELS));
    let outcome = if trial.passed.is_some() { Outcome::Promoted } else { Outcome::TurnedDown };
    let (report, mut writes) = holder.change(store, learning, (outcome, detail), None);
    // Written unchanged, so that an erasure cannot come between the check and the commit.
    writes.extend(subject.map(|_| organisation.put()));
    store.commit(writes).await.map(|()| Some(report))
}
