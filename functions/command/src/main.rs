//! HTTP writes: roles, upload links, decisions and erasure.

#![forbid(unsafe_code)]

#[tokio::main]
async fn main() -> Result<(), lambda_runtime::Error> {
    shortlist_aws::gateway::serve(shortlist_api::writes).await
}
