//! The schedule is due: takes in missed files, ranks stale roles, finishes erasures, repairs the results, and
//! submits the training job.

#![forbid(unsafe_code)]

use lambda_runtime::{Error, LambdaEvent, service_fn};
use serde_json::Value;
use shortlist_aws::{JobQueue, Stack, telemetry};
use shortlist_service::{
    Outlets, Store,
    schedule::{self, Patience, Summary},
};

#[tokio::main]
async fn main() -> Result<(), Error> {
    let stack = Stack::join().await;
    let (store, outlets, jobs) = (stack.store()?, stack.outlets()?, stack.jobs()?);
    lambda_runtime::run(service_fn(|_: LambdaEvent<Value>| make_good(&store, &outlets, jobs.as_ref()))).await
}

async fn make_good(store: &Store, outlets: &Outlets, jobs: Option<&JobQueue>) -> Result<Summary, Error> {
    let mut summary = schedule::run(store, outlets, Patience::Usual).await?;
    if let Some(jobs) = jobs {
        summary.attend_to_training(store, jobs).await;
    }
    let counts = [
        ("files_taken_in", summary.files_taken_in),
        ("uploads_attended", summary.uploads_attended),
        ("roles_ranked", summary.roles_ranked),
        ("results_repaired", summary.results_repaired),
        ("jobs_submitted", summary.jobs_submitted),
        ("failures", summary.failures),
    ];
    telemetry::report(&counts.map(|(name, count)| (name, count as u64)));
    match summary.failures {
        0 => Ok(summary),
        // The rest was done. Failing now is what sets off the alarm.
        failures => Err(format!("{failures} pieces of scheduled work failed; the log names each").into()),
    }
}
