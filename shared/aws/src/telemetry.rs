//! Logs as JSON lines, and metrics in CloudWatch's embedded format. Lambda forwards both from standard output.

use std::{
    env,
    sync::atomic::{AtomicU64, Ordering::Relaxed},
};

use aws_sdk_s3::{
    config::{ConfigBag, Intercept, RuntimeComponents, interceptors::BeforeTransmitInterceptorContextRef},
    error::BoxError,
};
use jiff::Timestamp;
use serde_json::{Value, json};
use tracing::Level;
use tracing_subscriber::{filter::Targets, prelude::*};

/// Starts the log. Each line of an invocation carries its request id.
pub(crate) fn start() {
    // Below warnings, the SDK tells of each credential and endpoint that it resolves.
    let levels = Targets::new().with_default(Level::INFO).with_target("aws_", Level::WARN);
    let lines = tracing_subscriber::fmt::layer().json().flatten_event(true).with_span_list(false);
    tracing_subscriber::registry().with(lines).with(levels).init();
}

/// Ends an invocation with one line: its counts, which become metrics, and the requests that it made.
pub fn report(counts: &[(&str, u64)]) {
    let function = env::var("AWS_LAMBDA_FUNCTION_NAME").unwrap_or_default();
    let mut line = metrics(&function, Timestamp::now(), counts);
    // Plain fields: a query of the log can add them up, and they are not billed as metrics are.
    let [s3, dynamodb, sqs] = REQUESTS.each_ref().map(|count| count.swap(0, Relaxed));
    line["requests"] = json!({"s3": s3, "dynamodb": dynamodb, "sqs": sqs});
    println!("{line}");
}

fn metrics(function: &str, at: Timestamp, counts: &[(&str, u64)]) -> Value {
    let names: Vec<_> = counts.iter().map(|(name, _)| json!({"Name": name, "Unit": "Count"})).collect();
    let mut line = json!({
        "_aws": {
            "Timestamp": at.as_millisecond(),
            "CloudWatchMetrics": [{"Namespace": "Shortlist", "Dimensions": [["function"]], "Metrics": names}],
        },
        "function": function,
    });
    for &(name, count) in counts {
        line[name] = count.into();
    }
    line
}

/// Requests to each [`Service`] since the last report. A Lambda process handles one event at a time.
static REQUESTS: [AtomicU64; 3] = [const { AtomicU64::new(0) }; 3];

/// Counts the requests of the client that it is given to.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Service {
    S3,
    DynamoDb,
    Sqs,
}

impl Intercept for Service {
    fn name(&self) -> &'static str {
        "CountRequests"
    }

    fn read_before_transmit(
        &self,
        _: &BeforeTransmitInterceptorContextRef<'_>,
        _: &RuntimeComponents,
        _: &mut ConfigBag,
    ) -> Result<(), BoxError> {
        REQUESTS[*self as usize].fetch_add(1, Relaxed);
        Ok(())
    }
}
