//! HTTP routes and wire types over the use cases.
//!
//! Invariant: a handler decodes a request, calls one use case and encodes its answer. The host says who is calling.

#![forbid(unsafe_code)]

mod blind;
mod candidates;
mod decisions;
mod exports;
mod extract;
mod history;
mod models;
mod narrowing;
mod openapi;
mod page;
mod people;
mod problem;
mod report;
mod roles;
mod uploads;

use std::sync::Arc;

use axum::{
    Router,
    extract::DefaultBodyLimit,
    http::{HeaderValue, StatusCode, header},
    middleware::map_response,
    response::Response,
    routing::get,
};
pub use extract::Caller;
pub use page::{SignIn, page};
pub use problem::Problem;
use shortlist_service::{Store, ports::Links};
use utoipa_axum::{router::OpenApiRouter, routes};

/// Lambda takes 6 MB in a request, and that in base64.
const LARGEST_BODY: usize = 4_000_000;

/// What the routes work on.
#[derive(Clone)]
pub struct Context {
    /// The storage.
    pub store: Store,
    /// The maker of upload and download links.
    pub links: Arc<dyn Links>,
}

fn read_routes() -> OpenApiRouter<Context> {
    OpenApiRouter::new()
        .routes(routes!(roles::list_roles))
        .routes(routes!(roles::get_role))
        .routes(routes!(uploads::list_uploads))
        .routes(routes!(uploads::get_upload))
        .routes(routes!(candidates::list_candidates))
        .routes(routes!(candidates::get_candidate))
        .routes(routes!(history::get_history))
        .routes(routes!(exports::export))
        .routes(routes!(exports::impact))
        .routes(routes!(report::report))
        .routes(routes!(models::get_shared_model))
        .routes(routes!(models::get_role_model))
        .routes(routes!(people::search))
        .routes(routes!(people::get_erasure))
        .routes(routes!(people::get_caller))
        .route("/openapi.json", get(openapi::describe))
}

fn write_routes() -> OpenApiRouter<Context> {
    OpenApiRouter::new()
        .routes(routes!(roles::put_role, roles::patch_role, roles::delete_role))
        .routes(routes!(uploads::announce_upload))
        .routes(routes!(uploads::pick_columns, uploads::withdraw_upload))
        .routes(routes!(decisions::decide, decisions::undo))
        .routes(routes!(decisions::apply_sheet))
        .routes(routes!(models::roll_back_shared_model))
        .routes(routes!(models::roll_back_role_model))
        .routes(routes!(people::erase))
        .routes(routes!(people::mark_do_not_contact, people::lift_do_not_contact))
}

/// Every GET but the [`page`]'s.
pub fn reads(context: Context) -> Router {
    finish(read_routes(), context)
}

/// Every other method.
pub fn writes(context: Context) -> Router {
    finish(write_routes(), context)
}

/// Both, and the page with no sign-in, for one process.
pub fn everything(context: Context) -> Router {
    page(context.links.clone(), None).merge(finish(read_routes().merge(write_routes()), context))
}

fn finish(routes: OpenApiRouter<Context>, context: Context) -> Router {
    Router::from(routes)
        .fallback(async || {
            Problem::new(StatusCode::NOT_FOUND, "there is no such route; /openapi.json lists them")
        })
        .method_not_allowed_fallback(async || {
            Problem::new(StatusCode::METHOD_NOT_ALLOWED, "this route does not take that method")
        })
        .layer(DefaultBodyLimit::max(LARGEST_BODY))
        .layer(map_response(keep_private))
        .with_state(context)
}

/// An erased person must not live on in a cache, and a headline must not be taken for a page.
async fn keep_private(mut response: Response) -> Response {
    let headers = response.headers_mut();
    headers.entry(header::CACHE_CONTROL).or_insert(HeaderValue::from_static("no-store"));
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    response
}
