//! What follows from a change of a record. On AWS the table's stream reports the changes.

use std::collections::BTreeMap;

use super::{
    ingest,
    publish::publish,
    purge,
    results::{self, Output},
    tidy,
};
use crate::{
    Name, Outlets, Stage, Store, Upload,
    error::Result,
    ports::RecordKey,
    stored::{
        heads::{Heads, ORGANISATION, POOLS, RANKINGS, ROLES},
        keywords::KEYWORDS,
        tombstone::ERASURES,
        upload::UPLOADS,
    },
};

/// The partitions whose changes call for work. Work on what is up to date writes nothing, so every chain ends.
pub const WATCHED: [&str; 7] = [ROLES, POOLS, UPLOADS, KEYWORDS, RANKINGS, ERASURES, ORGANISATION];

/// In the order in which they are done: what someone is waiting for comes first.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Job {
    Rank(Name),
    Settle { pool: Name, upload: String },
    Refresh(Name),
    TidyPool(Name),
    Purge,
}

/// Whether someone is likely to be waiting for what follows from a change.
pub fn is_urgent(key: &RecordKey) -> bool {
    key.partition != RANKINGS
}

/// Handles a batch of changes, with one ranking for each role however many of them concern it.
/// Gives the keys whose work failed; the rest is done all the same.
pub async fn to_changes(store: &Store, outlets: &Outlets, changed: &[RecordKey]) -> Vec<RecordKey> {
    let mut changed: Vec<&RecordKey> = changed.iter().collect();
    changed.sort();
    changed.dedup();
    let (mut jobs, mut failed) = (BTreeMap::<Job, Vec<&RecordKey>>::new(), Vec::new());
    for key in changed {
        match jobs_for(store, key).await {
            Ok(needed) => needed.into_iter().for_each(|job| jobs.entry(job).or_default().push(key)),
            Err(error) => {
                tracing::error!(partition = key.partition, %error, "a change could not be read");
                failed.push(key.clone());
            }
        }
    }
    for (job, causes) in jobs {
        if let Err(error) = run(store, outlets, &job).await {
            tracing::error!(?job, %error, "work on a change failed");
            failed.extend(causes.into_iter().cloned());
        }
    }
    failed.sort();
    failed.dedup();
    failed
}

async fn jobs_for(store: &Store, key: &RecordKey) -> Result<Vec<Job>> {
    let rank_behind = async |pool: Option<&Name>| -> Result<Vec<Job>> {
        let roles = Heads::list(store).await?.into_iter();
        let behind =
            roles.filter(|heads| heads.is_behind() && pool.is_none_or(|pool| heads.role.pool == *pool));
        Ok(behind.map(|heads| Job::Rank(heads.role.value.name)).collect())
    };
    Ok(match &*key.partition {
        ROLES => vec![Job::Rank(key.sort.parse()?)],
        // An erasure is not finished until every role has a ranking without them.
        KEYWORDS => vec![Job::Rank(key.sort.parse()?), Job::Purge],
        RANKINGS => vec![Job::Refresh(key.sort.parse()?)],
        ORGANISATION => rank_behind(None).await?,
        ERASURES => vec![Job::Purge],
        POOLS => {
            let pool = key.sort.parse()?;
            [rank_behind(Some(&pool)).await?, vec![Job::TidyPool(pool)]].concat()
        }
        UPLOADS => {
            let (pool, upload) = key.sort.split_once('/').unwrap_or_default();
            vec![Job::Settle { pool: pool.parse()?, upload: upload.into() }]
        }
        _ => Vec::new(),
    })
}

async fn run(store: &Store, outlets: &Outlets, job: &Job) -> Result<()> {
    match job {
        Job::Rank(role) => rank(store, outlets, role).await,
        Job::Settle { pool, upload } => settle(store, outlets, pool, upload).await,
        Job::Refresh(role) => refresh(store, outlets, role, false).await,
        Job::TidyPool(pool) => tidy::snapshots(store, pool).await,
        Job::Purge => purge::run(store, outlets).await.map(drop),
    }
}

pub(super) async fn rank(store: &Store, outlets: &Outlets, role: &Name) -> Result<()> {
    publish(store, &*outlets.queue, role).await?;
    if Heads::read_any(store, role).await?.is_some_and(|heads| heads.role.has_remains) {
        refresh(store, outlets, role, false).await?;
        tidy::remains(store, role).await?;
    }
    Ok(())
}

/// The results file is written last, so that the schedule can tell from it whether all of this was done.
pub(super) async fn refresh(store: &Store, outlets: &Outlets, role: &Name, distrust: bool) -> Result<()> {
    tidy::rankings(store, role).await?;
    if let Some(heads) = Heads::read_any(store, role).await? {
        tidy::snapshots(store, &heads.role.pool).await?;
    }
    results::refresh(store, &*outlets.results, &Output::Ranking(role.clone()), distrust).await
}

pub(super) async fn settle(store: &Store, outlets: &Outlets, pool: &Name, id: &str) -> Result<()> {
    let Some(upload) = Upload::read(store, pool, id).await? else { return Ok(()) };
    // A new file has no hash yet, and its own event. One that is to be read with other columns has only this.
    if upload.stage == Stage::Reading && upload.content.is_some() {
        return ingest::resume(store, &*outlets.drops, &*outlets.queue, pool, id).await;
    }
    if upload.is_pending() {
        return Ok(());
    }
    tidy::upload(store, &*outlets.drops, pool, id).await?;
    results::refresh(store, &*outlets.results, &Output::receipt(&upload), false).await?;
    // Roles wait for an upload that is embedded again, and erasures for one that began before them.
    for heads in
        Heads::list(store).await?.iter().filter(|heads| heads.is_behind() && heads.role.pool == *pool)
    {
        publish(store, &*outlets.queue, &heads.role.name).await?;
    }
    purge::run(store, outlets).await.map(drop)
}
