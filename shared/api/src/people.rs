//! `/candidates`, `/erasures` and `/me`

use axum::{Json, extract::State, http::StatusCode};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use shortlist_domain::{Key, Row};
use shortlist_service::people::{self, Found};
use utoipa::{IntoParams, ToSchema};

use crate::{
    Caller, Context,
    extract::{Query, Route},
    problem::Answer,
};

const MOST_FOUND: usize = 200;

/// A candidate in one pool.
#[derive(Serialize, ToSchema)]
struct Person {
    #[schema(value_type = String)]
    key: Key,
    pool: String,
    /// The roles that rank the pool.
    roles: Vec<String>,
    id: String,
    name: Option<String>,
    email: Option<String>,
    link: Option<String>,
    headline: String,
    location: Option<String>,
    /// A number that they share with their look-alikes in this pool.
    look_alike: Option<u32>,
    do_not_contact: bool,
}

impl From<Found> for Person {
    fn from(Found { candidate, pool, roles, do_not_contact }: Found) -> Self {
        let Row { id, name, email, link, headline, location, .. } = candidate.row;
        let (key, look_alike) = (candidate.key, candidate.look_alike);
        let (pool, roles) = (pool.to_string(), roles.iter().map(ToString::to_string).collect());
        Self { key, pool, roles, id, name, email, link, headline, location, look_alike, do_not_contact }
    }
}

#[derive(Serialize, ToSchema)]
pub struct People {
    /// How many were found.
    total: usize,
    /// The first 200.
    candidates: Vec<Person>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Search {
    /// A name, an email, a profile link, a key, or words of a headline.
    q: String,
}

/// Find a person in every pool, with their look-alikes
#[utoipa::path(get, path = "/candidates", params(Search), responses((status = OK, body = People)))]
pub async fn search(
    State(context): State<Context>,
    _: Caller,
    Query(Search { q }, _): Query<Search>,
) -> Answer<Json<People>> {
    let (found, total) = people::search(&context.store, q.trim(), MOST_FOUND).await?;
    Ok(Json(People { total, candidates: found.into_iter().map(Into::into).collect() }))
}

/// The receipt of an erasure.
#[derive(Serialize, ToSchema)]
pub struct Erasure {
    /// Its number.
    erasure: u64,
    /// `pending` while storage is being purged, then `done`. No read shows the person in either state.
    state: &'static str,
    by: String,
    #[schema(value_type = String, format = DateTime)]
    requested_at: Timestamp,
    /// When the last of them left storage.
    #[schema(value_type = Option<String>, format = DateTime)]
    finished_at: Option<Timestamp>,
    /// How many candidates they were, over all pools and with their look-alikes.
    candidates: usize,
    pools: usize,
}

impl From<shortlist_service::Erasure> for Erasure {
    fn from(erasure: shortlist_service::Erasure) -> Self {
        let shortlist_service::Erasure { number, by, requested_at, finished_at, candidates, pools, .. } =
            erasure;
        let state = if finished_at.is_some() { "done" } else { "pending" };
        Self { erasure: number, state, by, requested_at, finished_at, candidates, pools }
    }
}

/// Erase a person everywhere, and keep them out of later uploads (admin)
#[utoipa::path(
    delete, path = "/candidates/{key}", params(("key" = String, Path)), responses((status = ACCEPTED, body = Erasure))
)]
pub async fn erase(
    State(context): State<Context>,
    caller: Caller,
    route: Route,
) -> Answer<(StatusCode, Json<Erasure>)> {
    caller.require_admin()?;
    Ok((StatusCode::ACCEPTED, Json(people::erase(&context.store, route.key()?, &caller.name).await?.into())))
}

/// An erasure's receipt
#[utoipa::path(
    get, path = "/erasures/{erasure}", params(("erasure" = u64, Path)), responses((status = OK, body = Erasure))
)]
pub async fn get_erasure(State(context): State<Context>, _: Caller, route: Route) -> Answer<Json<Erasure>> {
    Ok(Json(people::erasure(&context.store, route.find("erasure")?).await?.into()))
}

#[derive(Serialize, ToSchema)]
pub struct Contact {
    do_not_contact: bool,
}

/// Mark a person as not to be contacted, in every role
#[utoipa::path(
    put, path = "/candidates/{key}/do-not-contact", params(("key" = String, Path)),
    responses((status = OK, body = Contact))
)]
pub async fn mark_do_not_contact(
    State(context): State<Context>,
    caller: Caller,
    route: Route,
) -> Answer<Json<Contact>> {
    set_do_not_contact(&context, &caller, &route, true).await
}

/// Lift that mark
#[utoipa::path(
    delete, path = "/candidates/{key}/do-not-contact", params(("key" = String, Path)),
    responses((status = OK, body = Contact))
)]
pub async fn lift_do_not_contact(
    State(context): State<Context>,
    caller: Caller,
    route: Route,
) -> Answer<Json<Contact>> {
    set_do_not_contact(&context, &caller, &route, false).await
}

async fn set_do_not_contact(
    context: &Context,
    caller: &Caller,
    route: &Route,
    marked: bool,
) -> Answer<Json<Contact>> {
    people::set_do_not_contact(&context.store, route.key()?, marked, &caller.name).await?;
    Ok(Json(Contact { do_not_contact: marked }))
}

/// Who you are taken to be
#[utoipa::path(get, path = "/me", responses((status = OK, body = Caller)))]
pub async fn get_caller(caller: Caller) -> Json<Caller> {
    Json(caller)
}
