//! `/roles/{role}/report`

use axum::{
    extract::State,
    http::header,
    response::{IntoResponse, Response},
};
use serde::Deserialize;
use shortlist_report::REPORT_POLICY;
use shortlist_service::report::{self, Request};
use utoipa::IntoParams;

use crate::{
    Caller, Context,
    exports::{FileLink, deliver},
    extract::{Query, Route},
    problem::Answer,
};

#[derive(Default, Deserialize, IntoParams)]
#[serde(default)]
#[into_params(parameter_in = Query)]
pub struct ReportQuery {
    /// The header of a column to make an impact table by. From then on, exports leave it out by default.
    impact: Vec<String>,
    /// Wait, 20 seconds at most, until this revision is ranked.
    after: Option<u64>,
    /// Answer a large file with its link as JSON, and not with a redirect.
    link: Option<bool>,
}

/// The pool and its ranking as one HTML file with charts
#[utoipa::path(
    get, path = "/roles/{role}/report", params(("role" = String, Path), ReportQuery),
    responses(
        (status = OK, content((String = "text/html"), (FileLink = "application/json"))),
        (status = SEE_OTHER, body = FileLink),
    )
)]
pub async fn report(
    State(context): State<Context>,
    caller: Caller,
    route: Route,
    Query(ReportQuery { impact, after, link }, _): Query<ReportQuery>,
) -> Answer<Response> {
    let request = Request { impact, after };
    let download =
        report::html(&context.store, &*context.links, &route.role()?, &request, &caller.name).await?;
    let mut response = deliver(download, "text/html; charset=utf-8", link.unwrap_or(false));
    // A browser shows it, in an origin of its own that cannot reach the review page's token.
    response.headers_mut().remove(header::CONTENT_DISPOSITION);
    let policy = format!("sandbox; {REPORT_POLICY}; frame-ancestors 'none'");
    Ok(([(header::CONTENT_SECURITY_POLICY, policy)], response).into_response())
}
