//! HTTP reads: ranked and filtered candidates, exports, and the review page.

#![forbid(unsafe_code)]

use shortlist_api::{SignIn, page, reads};
use shortlist_aws::{gateway, setting};

#[tokio::main]
async fn main() -> Result<(), lambda_runtime::Error> {
    let sign_in = SignIn {
        issuer: setting("SIGN_IN_ISSUER")?,
        client: setting("SIGN_IN_CLIENT")?,
        domain: setting("SIGN_IN_DOMAIN").ok().filter(|domain| !domain.is_empty()),
    };
    gateway::serve(|context| page(context.links.clone(), Some(sign_in)).merge(reads(context))).await
}
