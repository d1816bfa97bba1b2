//! Errors as RFC 9457 problem documents.

use axum::{
    Json,
    http::{HeaderValue, StatusCode, header},
    response::{IntoResponse, Response},
};
use serde::Serialize;
use shortlist_service::Error;
use utoipa::ToSchema;

pub const MEDIA_TYPE: &str = "application/problem+json";

/// Why a request was not carried out.
#[derive(Debug, Serialize, ToSchema)]
pub struct Problem {
    /// Always `about:blank`: the status says what kind of problem it is.
    r#type: &'static str,
    /// The status in words.
    title: &'static str,
    /// The status.
    status: u16,
    /// What is wrong, and what to do about it.
    detail: String,
    /// Where someone else's decision was in the way: the `seen` that overrules it.
    #[serde(skip_serializing_if = "Option::is_none")]
    seen: Option<u64>,
}

pub type Answer<T> = Result<T, Problem>;

impl Problem {
    /// A problem with this status.
    pub fn new(status: StatusCode, detail: impl ToString) -> Self {
        let title = status.canonical_reason().unwrap_or_default();
        Self { r#type: "about:blank", title, status: status.as_u16(), detail: detail.to_string(), seen: None }
    }

    pub(crate) fn invalid(detail: impl ToString) -> Self {
        Self::new(StatusCode::BAD_REQUEST, detail)
    }
}

impl From<Error> for Problem {
    fn from(error: Error) -> Self {
        let status = match error {
            Error::Invalid(_) => StatusCode::BAD_REQUEST,
            Error::NotFound(_) => StatusCode::NOT_FOUND,
            Error::Conflict(_) => StatusCode::CONFLICT,
            Error::Unseen { revision, .. } => {
                return Self { seen: Some(revision), ..Self::new(StatusCode::CONFLICT, error) };
            }
            Error::Gone(_) => StatusCode::GONE,
            Error::Limit(_) => StatusCode::UNPROCESSABLE_ENTITY,
            Error::Port(_) => {
                tracing::error!(%error, "storage failed");
                let detail =
                    "storage failed, and the service's log says why; the request is safe to send again";
                return Self::new(StatusCode::SERVICE_UNAVAILABLE, detail);
            }
            Error::Missing(_) | Error::Corrupt(_) | Error::NewerFormat { .. } => {
                tracing::error!(%error, "stored data cannot be read");
                StatusCode::INTERNAL_SERVER_ERROR
            }
        };
        Self::new(status, error)
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        let status = StatusCode::from_u16(self.status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
        (status, [(header::CONTENT_TYPE, HeaderValue::from_static(MEDIA_TYPE))], Json(self)).into_response()
    }
}
