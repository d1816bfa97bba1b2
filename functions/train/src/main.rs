//! AWS Batch has started a job: trains each model that is due, and promotes those that pass the gate.

#![forbid(unsafe_code)]

use std::{env, sync::Arc};

use anyhow::Context;
use shortlist_aws::Stack;
use shortlist_service::{
    Name,
    training::job::{self, Options, Progress},
};

// A step of training makes and drops megabytes, which the system's allocator hands back to the kernel each time.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// The job reads one role at a time.
const CACHE_BYTES: u64 = 2 << 30;

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    let name = env::args().nth(1).context("usage: train JOB_NAME")?;
    let store = Stack::join().await.store_with_cache(CACHE_BYTES)?;
    let options = Options::new(Arc::new(log));
    tracing::info!(name, device = ?options.device, "started");
    if !job::run(&store, &name, &options).await? {
        tracing::warn!(name, "nothing was done: this job has run before, or was given up as lost");
    }
    Ok(())
}

fn log(subject: Option<&Name>, progress: Progress) {
    let role = subject.map(Name::as_str);
    match progress {
        Progress::Epoch(epoch) => tracing::info!(
            role,
            epoch = epoch.number,
            loss = epoch.training.loss,
            accuracy = epoch.training.accuracy,
            held_out_loss = epoch.held_out.map(|it| it.loss),
            held_out_accuracy = epoch.held_out.map(|it| it.accuracy),
        ),
        Progress::Recorded(report) => tracing::info!(role, outcome = ?report.outcome, report.detail),
        Progress::Postponed => tracing::info!(role, "postponed"),
        Progress::NotDue(_) => {}
    }
}
