//! HTTP reads: ranked and filtered candidates, exports, and the review page.

#![forbid(unsafe_code)]

#[tokio::main]
async fn main() -> Result<(), lambda_runtime::Error> {
    shortlist_aws::gateway::serve(shortlist_api::reads).await
}
