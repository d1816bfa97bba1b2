//! Submits the training job when there is work for it, one at a time, and notices one that failed or was lost.
//!
//! A job's ticket is committed before the job is submitted, and is submitted once only. A job must claim its
//! ticket to run. So a submission that times out, or a job that turns up late, never does work twice.

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use super::{Outcome, Report, due};
use crate::{
    Occurrence, Store,
    error::Result,
    ports::{JobState, Jobs, PortError, RecordKey},
    stored::{
        document::{Document, Versioned, key},
        heads::Organisation,
        journal, models,
    },
};

pub(super) const TRAINING: &str = "training";

/// A submission is still under way, or not yet listed, for no longer than this.
const UNLISTED: SignedDuration = SignedDuration::from_mins(20);
/// A job that has not ended by now is waiting for a machine that it will not get.
const OVERDUE: SignedDuration = SignedDuration::from_hours(12);
/// The least time between two jobs, which bounds their cost.
const REST: SignedDuration = SignedDuration::from_hours(6);
/// The wait after one failure. It doubles with each failure in a row, five times at most.
const AFTER_FAILURE: SignedDuration = SignedDuration::from_hours(1);

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Ledger {
    pub open: Option<Ticket>,
    failures_in_a_row: u32,
    not_before: Timestamp,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Ticket {
    pub name: String,
    at: Timestamp,
    pub claimed: bool,
}

impl Ticket {
    pub fn new(store: &Store) -> Self {
        Self { name: format!("train-{}", store.clock.unique()), at: store.clock.now(), claimed: false }
    }

    /// Where the job stores its models.
    pub fn folder(&self) -> String {
        format!("{}{}/", models::FOLDER, self.name)
    }
}

impl Ledger {
    pub async fn read(store: &Store) -> Result<Versioned<Self>> {
        Ok(store.get(Self::default().key()).await?.unwrap_or_default())
    }

    /// The ledger once a job has ended. `failures_in_a_row` counts that job.
    pub fn closed(store: &Store, failures_in_a_row: u32) -> Self {
        let wait =
            failures_in_a_row.checked_sub(1).map_or(REST, |earlier| AFTER_FAILURE * (1 << earlier.min(5)));
        Self { open: None, failures_in_a_row, not_before: store.clock.now() + wait }
    }
}

impl Document for Ledger {
    fn key(&self) -> RecordKey {
        key(TRAINING, "jobs")
    }
}

/// Follows the job that is open, or submits one if any model is due. True if it submitted one.
///
/// A job that failed, was lost or is overdue is an error, so that someone hears of it. No ranking waits for a job.
pub async fn dispatch(store: &Store, jobs: &dyn Jobs) -> Result<bool> {
    let mut ledger = Ledger::read(store).await?;
    if let Some(ticket) = ledger.open.clone() {
        return follow(store, jobs, ledger, &ticket).await.map(|()| false);
    }
    if store.clock.now() < ledger.not_before
        || !due::survey(store).await?.iter().any(|(_, status)| status.due)
    {
        return Ok(false);
    }
    let ticket = ledger.open.insert(Ticket::new(store)).clone();
    match store.records.commit(vec![ledger.put()]).await {
        Err(PortError::Conflict) => return Ok(false),
        committed => committed?,
    }
    jobs.submit(&ticket.name).await?;
    Ok(true)
}

async fn follow(
    store: &Store,
    jobs: &dyn Jobs,
    mut ledger: Versioned<Ledger>,
    ticket: &Ticket,
) -> Result<()> {
    let (name, age) = (&ticket.name, store.clock.now().duration_since(ticket.at));
    let detail = match jobs.state(name).await? {
        JobState::Ended(reason) => format!("the job {name} ended before its work was done: {reason}"),
        JobState::Unknown if age > UNLISTED => format!("the job {name} was lost"),
        JobState::Active if age > OVERDUE => {
            return Err(
                PortError::Failed(format!("the job {name} is overdue; cancel it in AWS Batch")).into()
            );
        }
        JobState::Unknown | JobState::Active => return Ok(()),
    };
    ledger.value = Ledger::closed(store, ledger.failures_in_a_row + 1);
    let report = Report { shared: true, outcome: Outcome::Failed, detail: detail.clone() };
    let counter = Organisation::read(store).await?.counter;
    let noted = journal::note(store, None, counter, None, Occurrence::Training(report));
    match store.records.commit(vec![ledger.put(), noted]).await {
        // The job closed its own ticket, and ended, since that was read.
        Err(PortError::Conflict) => Ok(()),
        committed => Err(committed.err().unwrap_or(PortError::Failed(detail)).into()),
    }
}
