//! `/roles/{role}/candidates`

use std::collections::BTreeMap;

use axum::{
    Json,
    extract::State,
    http::header,
    response::{IntoResponse, Response},
};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use shortlist_domain::{Column, Cutoff, DecisionKind, Removal, Status};
use shortlist_report::CandidateJson;
use shortlist_service::{Narrowing, Origin, Said, Shown, page};
use utoipa::{IntoParams, ToSchema};

use crate::{
    Caller, Context, blind,
    decisions::Kind,
    extract::{Query, Route},
    narrowing::NarrowingQuery,
    problem::Answer,
};

const DEFAULT_ROWS: usize = 50;
/// Lambda answers with 6 MB at most, and that as one JSON string, with its quotes escaped again.
const LARGEST_PAGE: usize = 2_900_000;

/// A decision that has not been undone.
#[derive(Serialize, ToSchema)]
struct Decision {
    #[schema(value_type = Kind)]
    kind: DecisionKind,
    by: String,
    #[schema(value_type = String, format = DateTime)]
    at: Timestamp,
    note: Option<String>,
    /// The first revision that shows it.
    revision: u64,
}

impl From<&Said> for Decision {
    fn from(said: &Said) -> Self {
        Self {
            kind: said.kind,
            by: said.by.clone(),
            at: said.at,
            note: said.note.clone(),
            revision: said.revision,
        }
    }
}

/// The upload in which a candidate first came.
#[derive(ToSchema)]
#[expect(dead_code, reason = "it describes the service's type")]
struct FirstSeen {
    upload: String,
    file: String,
    /// Null for a file that was dropped in the bucket or folder.
    by: Option<String>,
    #[schema(format = DateTime)]
    at: String,
}

#[derive(Serialize, ToSchema)]
pub struct Candidate {
    #[serde(flatten)]
    ranked: CandidateJson,
    /// The headline with `…` in place of its personal words, where it has any.
    #[serde(skip_serializing_if = "Option::is_none")]
    blind_headline: Option<String>,
    /// Their rank in the ranking before this one.
    previous_rank: Option<u32>,
    #[schema(value_type = FirstSeen)]
    first_seen: Origin,
    /// The decision that stands.
    decision: Option<Decision>,
    /// Whether one recruiter's last word is a star and another's a rejection.
    disputed: bool,
    /// The other roles in which they are starred.
    starred_in: Vec<String>,
    /// What was decided on a look-alike of theirs.
    #[schema(value_type = Option<Kind>)]
    look_alike_decision: Option<DecisionKind>,
    do_not_contact: bool,
}

impl Candidate {
    fn new(shown: &Shown, is_blind: bool) -> Self {
        let ranked = CandidateJson::from(&shown.listed());
        Self {
            blind_headline: blind::changed(&ranked.headline),
            ranked: if is_blind { blind::candidate(ranked) } else { ranked },
            previous_rank: shown.previous_rank,
            first_seen: shown.origin.clone(),
            decision: shown.standing.last().map(Into::into),
            disputed: shown.standing.is_disputed(),
            starred_in: shown.starred_in.iter().map(ToString::to_string).collect(),
            look_alike_decision: shown.look_alike_decision,
            do_not_contact: shown.do_not_contact,
        }
    }
}

/// Where the shortlist ends.
#[derive(ToSchema)]
#[schema(as = Cutoff)]
#[expect(dead_code, reason = "it describes the domain's type")]
struct CutoffSchema {
    /// The least fit that is shortlisted.
    fit: f32,
    /// An estimate of the share of good candidates that the shortlist holds.
    estimated_recall: f32,
    /// An estimate of how many good candidates stand below it.
    likely_good_below: f32,
    /// Whether a run of rejections has certified the role's recall, so that the review can stop.
    can_stop: bool,
}

/// How many candidates one condition removed.
#[derive(ToSchema)]
#[schema(as = Removal)]
#[expect(dead_code, reason = "it describes the domain's type")]
struct RemovalSchema {
    reason: String,
    removed: usize,
}

#[derive(Serialize, ToSchema)]
pub struct Page<'a> {
    /// The revision shown; 0 before the role's first ranking.
    revision: u64,
    /// The role's revision. Where it is higher, a newer ranking is on its way.
    latest_revision: u64,
    /// How many rows all pages of this request have.
    total: usize,
    /// How many are starred or shortlisted, whichever statuses were asked for.
    shortlisted: usize,
    /// How many have each status, whichever were asked for.
    counts: BTreeMap<&'static str, usize>,
    #[schema(value_type = CutoffSchema)]
    cutoff: Cutoff,
    /// What each condition removed: the role's, then the request's.
    #[schema(value_type = Vec<RemovalSchema>)]
    removed: &'a [Removal],
    /// The headers of the pool's columns.
    columns: Vec<&'a str>,
    candidates: Vec<Candidate>,
    /// The `cursor` of the next page. Send it with the same narrowing.
    next: Option<String>,
}

impl<'a> Page<'a> {
    fn new(page: &'a page::Page, is_blind: bool) -> Self {
        Self {
            revision: page.revision,
            latest_revision: page.latest_revision,
            total: page.total,
            shortlisted: page.counts.shortlisted(),
            counts: Status::ALL.into_iter().map(|status| (status.name(), page.counts.of(status))).collect(),
            cutoff: page.cutoff,
            removed: &page.removed,
            columns: page.columns.iter().map(|column| &*column.name).collect(),
            candidates: page.rows.iter().map(|shown| Candidate::new(shown, is_blind)).collect(),
            next: page.next.map(|cursor| cursor.to_string()),
        }
    }
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Paging {
    /// How many rows; by default 50. A page of very long rows has fewer.
    #[param(minimum = 1, maximum = 1000)]
    limit: Option<usize>,
    /// The `next` of the page before. One of a ranking that is no longer kept gets 410.
    cursor: Option<String>,
    /// Wait, 20 seconds at most, until this revision is ranked.
    after: Option<u64>,
    /// Leave out names, links, locations, connections and personal words. `q` then searches only what is left.
    blind: Option<bool>,
}

/// The ranking
#[utoipa::path(
    get, path = "/roles/{role}/candidates", params(("role" = String, Path), Paging, NarrowingQuery),
    responses((status = OK, body = Page))
)]
pub async fn list_candidates(
    State(context): State<Context>,
    _: Caller,
    route: Route,
    Query(Paging { limit, cursor, after, blind }, narrowing): Query<Paging, NarrowingQuery>,
) -> Answer<Response> {
    let cursor = cursor.map(|cursor| cursor.parse()).transpose()?;
    let blind = blind.unwrap_or(false);
    let narrowing = Narrowing { blind, ..narrowing.parse()? };
    let request = page::Request { narrowing, cursor, limit: limit.unwrap_or(DEFAULT_ROWS), after };
    let mut page = page::read(&context.store, &route.role()?, &request).await?;
    loop {
        let json = serde_json::to_vec(&Page::new(&page, blind)).expect("a page has text for keys");
        if json.len() <= LARGEST_PAGE || page.rows.len() <= 1 {
            return Ok(([(header::CONTENT_TYPE, "application/json")], json).into_response());
        }
        page.truncate(page.rows.len() / 2);
    }
}

#[derive(Serialize, ToSchema)]
pub struct CandidateDetail {
    /// The revision shown.
    revision: u64,
    #[serde(flatten)]
    candidate: Candidate,
    email: Option<String>,
    /// Every column of their files, by header.
    #[schema(value_type = BTreeMap<String, String>)]
    columns: serde_json::Map<String, serde_json::Value>,
    /// Each decision that has not been undone, oldest first.
    decisions: Vec<Decision>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct After {
    /// Wait, 20 seconds at most, until this revision is ranked.
    pub after: Option<u64>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Blind {
    /// Leave out their name, email, link, location, connections, personal words and columns.
    blind: Option<bool>,
}

/// One candidate, with all columns
#[utoipa::path(
    get, path = "/roles/{role}/candidates/{key}", params(("role" = String, Path), ("key" = String, Path), After, Blind),
    responses((status = OK, body = CandidateDetail))
)]
pub async fn get_candidate(
    State(context): State<Context>,
    _: Caller,
    route: Route,
    Query(After { after }, Blind { blind }): Query<After, Blind>,
) -> Answer<Json<CandidateDetail>> {
    let blind = blind.unwrap_or(false);
    let (shown, revision, columns) =
        page::candidate(&context.store, &route.role()?, route.key()?, after).await?;
    let row = &shown.candidate.row;
    let cell = |(at, column): (usize, Column)| (column.name, row.cells.get(at).into());
    Ok(Json(CandidateDetail {
        revision,
        candidate: Candidate::new(&shown, blind),
        email: row.email.clone().filter(|_| !blind),
        columns: columns.into_iter().enumerate().filter(|_| !blind).map(cell).collect(),
        decisions: shown.standing.all().iter().map(Into::into).collect(),
    }))
}
