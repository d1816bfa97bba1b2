//! The training job on AWS Batch.

use async_trait::async_trait;
use aws_sdk_batch::{
    Client,
    config::retry::RetryConfig,
    types::{JobStatus, KeyValuesPair},
};
use shortlist_service::ports::{JobState, Jobs, PortResult};

use crate::failure::refused;

/// A job queue, and the definition of the jobs that it is given.
pub struct JobQueue {
    pub(crate) client: Client,
    pub(crate) queue: String,
    pub(crate) definition: String,
}

#[async_trait]
impl Jobs for JobQueue {
    async fn submit(&self, name: &str) -> PortResult<()> {
        let request =
            self.client.submit_job().job_name(name).job_queue(&self.queue).job_definition(&self.definition);
        // SubmitJob takes no token against repeats, so a second try after a lost answer would be a second job.
        let once = aws_sdk_batch::Config::builder().retry_config(RetryConfig::disabled());
        let sent = request.parameters("job", name).customize().config_override(once).send().await;
        sent.map(drop).map_err(|error| refused("SubmitJob", error))
    }

    async fn state(&self, name: &str) -> PortResult<JobState> {
        // With a filter, jobs of every status are listed.
        let named = KeyValuesPair::builder().name("JOB_NAME").values(name).build();
        let listed = self.client.list_jobs().job_queue(&self.queue).filters(named).send().await;
        let listed = listed.map_err(|error| refused("ListJobs", error))?;
        let Some(job) = listed.job_summary_list().iter().find(|job| job.job_name() == Some(name)) else {
            return Ok(JobState::Unknown);
        };
        Ok(match job.status() {
            Some(status @ (JobStatus::Succeeded | JobStatus::Failed)) => {
                JobState::Ended(job.status_reason().unwrap_or(status.as_str()).into())
            }
            _ => JobState::Active,
        })
    }
}
