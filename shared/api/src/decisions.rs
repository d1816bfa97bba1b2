//! `/roles/{role}/candidates/{key}/decision` and `/roles/{role}/decisions`

use axum::{Json, extract::State};
use serde::{Deserialize, Serialize};
use shortlist_domain::DecisionKind;
use shortlist_service::{
    decide::{self, Wish},
    sheet::{self, Outcome},
};
use utoipa::{IntoParams, ToSchema};

use crate::{
    Caller, Context,
    extract::{Body, Query, Raw, Route},
    problem::Answer,
};

/// A star and a rejection teach. `unavailable` only hides, and leaves an earlier star teaching.
#[derive(ToSchema)]
#[serde(rename_all = "snake_case")]
#[expect(dead_code, reason = "it describes the domain's type")]
pub enum Kind {
    Star,
    Reject,
    Unavailable,
}

#[derive(Serialize, ToSchema)]
pub struct Revision {
    /// Pass it as `after` to read a ranking that holds this change.
    pub revision: u64,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewDecision {
    #[schema(value_type = Kind)]
    kind: DecisionKind,
    #[schema(max_length = 2000)]
    note: Option<String>,
    /// The revision that you were looking at. Overruling someone else's later decision is a 409.
    #[schema(format = "uint64")]
    seen: Option<u64>,
}

/// Star, reject or mark unavailable
#[utoipa::path(
    put, path = "/roles/{role}/candidates/{key}/decision", params(("role" = String, Path), ("key" = String, Path)),
    request_body = NewDecision, responses((status = OK, body = Revision))
)]
pub async fn decide(
    State(context): State<Context>,
    caller: Caller,
    route: Route,
    Body(NewDecision { kind, note, seen }): Body<NewDecision>,
) -> Answer<Json<Revision>> {
    record(&context, &caller, &route, Wish { kind: Some(kind), note, seen }).await
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Seen {
    /// The revision that you were looking at. Undoing someone else's later decision is a 409.
    seen: Option<u64>,
}

/// Undo the last decision on a candidate
#[utoipa::path(
    delete, path = "/roles/{role}/candidates/{key}/decision",
    params(("role" = String, Path), ("key" = String, Path), Seen), responses((status = OK, body = Revision))
)]
pub async fn undo(
    State(context): State<Context>,
    caller: Caller,
    route: Route,
    Query(Seen { seen }, _): Query<Seen>,
) -> Answer<Json<Revision>> {
    record(&context, &caller, &route, Wish { kind: None, note: None, seen }).await
}

async fn record(context: &Context, caller: &Caller, route: &Route, wish: Wish) -> Answer<Json<Revision>> {
    let revision = decide::decide(&context.store, &route.role()?, route.key()?, &wish, &caller.name).await?;
    Ok(Json(Revision { revision }))
}

/// A row of a sheet that was not applied.
#[derive(Serialize, ToSchema)]
struct Unapplied {
    /// Its number, as a spreadsheet shows it.
    row: usize,
    reason: String,
}

#[derive(Default, Serialize, ToSchema)]
pub struct SheetReceipt {
    /// The revision that holds all that was applied.
    revision: u64,
    /// How many decisions were recorded.
    applied: usize,
    /// How many rows say what was so already.
    unchanged: usize,
    /// Rows whose key is of no one in the pool.
    unknown: Vec<Unapplied>,
    /// Rows on which someone else has decided since the export, or that contradict another.
    conflicts: Vec<Unapplied>,
    /// Rows whose decision cannot be read.
    unclear: Vec<Unapplied>,
}

/// A file's bytes.
#[derive(ToSchema)]
#[schema(value_type = String, format = Binary)]
#[expect(dead_code, reason = "it describes a body")]
pub struct File(Vec<u8>);

/// Send back an export, CSV or XLSX, with its decision and note columns filled in
#[utoipa::path(
    post, path = "/roles/{role}/decisions", params(("role" = String, Path)),
    request_body(content = File, content_type = "application/octet-stream"),
    responses((status = OK, body = SheetReceipt))
)]
pub async fn apply_sheet(
    State(context): State<Context>,
    caller: Caller,
    route: Route,
    Raw(bytes): Raw,
) -> Answer<Json<SheetReceipt>> {
    let sheet::SheetReceipt { revision, rows } =
        sheet::apply(&context.store, &route.role()?, bytes, &caller.name).await?;
    let mut receipt = SheetReceipt { revision, ..SheetReceipt::default() };
    for (row, outcome) in rows {
        match outcome {
            Outcome::Applied => receipt.applied += 1,
            Outcome::Unchanged => receipt.unchanged += 1,
            Outcome::Unknown => {
                receipt.unknown.push(Unapplied { row, reason: "no candidate has this key".into() })
            }
            Outcome::Conflict(reason) => receipt.conflicts.push(Unapplied { row, reason }),
            Outcome::Unclear(reason) => receipt.unclear.push(Unapplied { row, reason }),
        }
    }
    Ok(Json(receipt))
}
