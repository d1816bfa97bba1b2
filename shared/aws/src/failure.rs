//! The SDK's errors as the ports' errors, and second tries of what the SDK leaves to its caller.

use std::{error::Error, iter, time::Duration};

use aws_sdk_s3::error::{ProvideErrorMetadata, SdkError};
use backon::{BackoffBuilder, ExponentialBackoff, ExponentialBuilder};
use shortlist_service::ports::PortError;

/// Names the action and the service's error code. The service's own message is left out, as it can quote a key.
pub(crate) fn refused<E, R>(action: &str, error: SdkError<E, R>) -> PortError
where
    E: ProvideErrorMetadata + Error + 'static,
    R: std::fmt::Debug + 'static,
{
    match error.code() {
        Some(code) => PortError::Failed(format!("{action}: {code}")),
        None => broken(action, &error),
    }
}

/// Names the action and each cause of a failure that no service described.
pub(crate) fn broken(action: &str, error: &(dyn Error + 'static)) -> PortError {
    let causes = iter::successors(Some(error), |&error| error.source()).map(ToString::to_string);
    PortError::Failed(format!("{action}: {}", causes.collect::<Vec<_>>().join(": ")))
}

/// A field that the service documents, and did not send.
pub(crate) fn missing(action: &str, field: &str) -> PortError {
    PortError::Failed(format!("{action}: the answer has no {field}"))
}

/// The waits between tries of the part of a request that was turned away: a few seconds in all.
pub(crate) struct Pauses(ExponentialBackoff);

impl Pauses {
    pub(crate) fn new() -> Self {
        let growing = ExponentialBuilder::new().with_min_delay(Duration::from_millis(10)).with_max_times(8);
        Self(growing.with_jitter().build())
    }

    /// Waits for the next try, or fails if there have been enough.
    pub(crate) async fn wait(&mut self, action: &str, cause: &str) -> Result<(), PortError> {
        let pause =
            self.0.next().ok_or_else(|| PortError::Failed(format!("{action}: {cause}, many times")))?;
        tokio::time::sleep(pause).await;
        Ok(())
    }
}
