//! The resources of template.yaml, which names them to each function in its environment.

use std::{env, sync::Arc};

use shortlist_service::{Outlets, Store, ports::SystemClock};

use crate::{Account, DropBucket, JobQueue, SignedLinks, TaskQueue, telemetry};

/// An environment variable that a function cannot do without is missing, or makes no sense.
#[derive(Debug, thiserror::Error)]
#[error("the environment variable {0} is not set as Lambda and template.yaml set it")]
pub struct BadSetting(&'static str);

/// The value of such a variable.
pub fn setting(name: &'static str) -> Result<String, BadSetting> {
    env::var(name).map_err(|_| BadSetting(name))
}

/// The stack that this function belongs to.
pub struct Stack(Account);

impl Stack {
    /// Starts the log, and takes the region and the credentials that Lambda gives.
    pub async fn join() -> Self {
        telemetry::start();
        Self(Account::new(&aws_config::load_from_env().await))
    }

    /// The table and the data bucket. Keep it across invocations: its cache fills up to half the memory.
    pub fn store(&self) -> Result<Store, BadSetting> {
        const MEMORY: &str = "AWS_LAMBDA_FUNCTION_MEMORY_SIZE";
        let megabytes: u64 = setting(MEMORY)?.parse().map_err(|_| BadSetting(MEMORY))?;
        self.store_with_cache((megabytes << 20) / 2)
    }

    /// The same outside Lambda, with a cache of so many bytes.
    pub fn store_with_cache(&self, bytes: u64) -> Result<Store, BadSetting> {
        let (table, data) = (self.0.table(setting("TABLE")?), self.0.bucket(setting("DATA_BUCKET")?));
        Ok(Store::new(Arc::new(table), Arc::new(data), Arc::new(SystemClock), bytes))
    }

    /// The uploads bucket.
    pub fn drops(&self) -> Result<DropBucket, BadSetting> {
        Ok(self.0.drop_bucket(setting("UPLOADS_BUCKET")?))
    }

    /// The queue that embed reads.
    pub fn queue(&self) -> Result<TaskQueue, BadSetting> {
        Ok(self.0.queue(setting("TASK_QUEUE")?))
    }

    /// The uploads bucket, the results bucket and the queue.
    pub fn outlets(&self) -> Result<Outlets, BadSetting> {
        let results = Arc::new(self.0.bucket(setting("RESULTS_BUCKET")?));
        Ok(Outlets { drops: Arc::new(self.drops()?), results, queue: Arc::new(self.queue()?) })
    }

    /// The training job's queue, unless the stack was deployed without one.
    pub fn jobs(&self) -> Result<Option<JobQueue>, BadSetting> {
        let queue = setting("JOB_QUEUE").ok().filter(|queue| !queue.is_empty());
        queue.map(|queue| Ok(self.0.jobs(queue, setting("JOB_DEFINITION")?))).transpose()
    }

    pub(crate) fn links(&self) -> Result<SignedLinks, BadSetting> {
        Ok(self.0.links(setting("UPLOADS_BUCKET")?, setting("DATA_BUCKET")?))
    }
}
