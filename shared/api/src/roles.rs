//! `/roles`

use std::collections::BTreeMap;

use axum::{Json, extract::State, http::StatusCode};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use shortlist_domain::Filter;
use shortlist_service::{
    Settings,
    roles::{self, Edit, RoleState},
};
use utoipa::{IntoParams, ToSchema};

use crate::{
    Caller, Context, Problem,
    decisions::Revision,
    extract::{Body, Query, Route},
    problem::Answer,
};

/// The conditions that a candidate must meet. An unknown location or count passes, flagged.
#[derive(ToSchema)]
#[schema(as = Filter)]
#[serde(deny_unknown_fields)]
#[expect(dead_code, reason = "it describes the domain's filter")]
struct FilterSchema {
    /// Words or phrases that the headline must all hold. One item can list alternatives: "HR, human resources".
    #[schema(required = false)]
    require: Vec<String>,
    /// Words or phrases that the headline must not hold.
    #[schema(required = false)]
    exclude: Vec<String>,
    /// Places, of which any one is enough.
    #[schema(required = false)]
    location: Vec<String>,
    /// The least count of connections.
    min_connections: Option<u32>,
    /// For a column's header, the values that rule a candidate out.
    #[schema(required = false)]
    exclude_values: BTreeMap<String, Vec<String>>,
}

/// What a role asks for.
#[derive(Serialize, ToSchema)]
#[schema(as = Settings)]
pub struct SettingsJson {
    /// Phrases, of which a candidate needs to match only one.
    keywords: Vec<String>,
    #[schema(value_type = FilterSchema)]
    filter: Filter,
    /// The share of good candidates that the shortlist is expected to hold.
    recall: f32,
}

impl From<Settings> for SettingsJson {
    fn from(Settings { keywords, filter, recall }: Settings) -> Self {
        Self { keywords, filter, recall }
    }
}

#[derive(Serialize, ToSchema)]
pub struct Role {
    /// Its name.
    role: String,
    /// The pool that it ranks.
    pool: String,
    #[serde(flatten)]
    settings: SettingsJson,
    /// Covers each decision and edit, and each upload that is done.
    revision: u64,
    /// The revision of its latest ranking.
    ranked_revision: Option<u64>,
    /// False for a role made from a folder's name, until someone edits it or decides on it.
    confirmed: bool,
    closed: bool,
    /// How many decisions it has taken.
    decisions: u64,
    #[schema(value_type = String, format = DateTime)]
    created_at: Timestamp,
}

impl From<RoleState> for Role {
    fn from(RoleState { role, revision, ranked }: RoleState) -> Self {
        Self {
            role: role.name.to_string(),
            pool: role.pool.to_string(),
            revision,
            ranked_revision: ranked,
            confirmed: role.confirmed,
            closed: role.is_closed(),
            decisions: role.decisions,
            created_at: role.created_at,
            settings: role.settings.into(),
        }
    }
}

#[derive(Serialize, ToSchema)]
pub struct Roles {
    roles: Vec<Role>,
}

/// What becomes of earlier stars and rejections.
#[derive(Clone, Copy, PartialEq, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
enum Learning {
    Keep,
    Afresh,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct RoleEdit {
    /// 1 to 20 phrases. PUT needs them.
    keywords: Option<Vec<String>>,
    /// Fixed when the role is made; by default, the pool of the role's own name.
    pool: Option<String>,
    #[schema(value_type = Option<FilterSchema>)]
    filter: Option<Filter>,
    /// Above 0 and at most 1; by default 0.95.
    recall: Option<f32>,
    /// A closed role keeps its ranking and history, and takes no decisions.
    closed: Option<bool>,
    /// `afresh` stops earlier stars and rejections from counting. History and availability stay.
    learning: Option<Learning>,
}

impl RoleEdit {
    fn parse(self) -> Answer<Edit> {
        let Self { keywords, pool, filter, recall, closed, learning } = self;
        let pool = pool.map(|pool| pool.parse()).transpose()?;
        Ok(Edit { keywords, pool, filter, recall, closed, afresh: learning == Some(Learning::Afresh) })
    }
}

/// Every role
#[utoipa::path(get, path = "/roles", responses((status = OK, body = Roles)))]
pub async fn list_roles(State(context): State<Context>, _: Caller) -> Answer<Json<Roles>> {
    Ok(Json(Roles { roles: roles::list(&context.store).await?.into_iter().map(Into::into).collect() }))
}

/// One role
#[utoipa::path(get, path = "/roles/{role}", params(("role" = String, Path)), responses((status = OK, body = Role)))]
pub async fn get_role(State(context): State<Context>, _: Caller, route: Route) -> Answer<Json<Role>> {
    Ok(Json(roles::get(&context.store, &route.role()?).await?.into()))
}

/// Make a role, or replace its keywords, filter and recall
#[utoipa::path(
    put, path = "/roles/{role}", params(("role" = String, Path)), request_body = RoleEdit,
    responses((status = OK, body = Role), (status = CREATED, body = Role))
)]
pub async fn put_role(
    State(context): State<Context>,
    caller: Caller,
    route: Route,
    Body(edit): Body<RoleEdit>,
) -> Answer<(StatusCode, Json<Role>)> {
    let mut edit = edit.parse()?;
    if edit.keywords.is_none() {
        return Err(Problem::invalid("a role needs \"keywords\", a list of phrases"));
    }
    edit.filter.get_or_insert_default();
    edit.recall.get_or_insert(roles::DEFAULT_RECALL);
    let (role, made) = roles::put(&context.store, &route.role()?, &edit, &caller.name).await?;
    Ok((if made { StatusCode::CREATED } else { StatusCode::OK }, Json(role.into())))
}

/// Change some of a role, close it or reopen it
#[utoipa::path(
    patch, path = "/roles/{role}", params(("role" = String, Path)), request_body = RoleEdit,
    responses((status = OK, body = Role))
)]
pub async fn patch_role(
    State(context): State<Context>,
    caller: Caller,
    route: Route,
    Body(edit): Body<RoleEdit>,
) -> Answer<Json<Role>> {
    Ok(Json(roles::patch(&context.store, &route.role()?, &edit.parse()?, &caller.name).await?.into()))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Deletion {
    /// Withdraw every upload of its pool too.
    pool: Option<bool>,
}

/// Delete a role and its decisions (admin)
#[utoipa::path(
    delete, path = "/roles/{role}", params(("role" = String, Path), Deletion), responses((status = OK, body = Revision))
)]
pub async fn delete_role(
    State(context): State<Context>,
    caller: Caller,
    route: Route,
    Query(Deletion { pool }, _): Query<Deletion>,
) -> Answer<Json<Revision>> {
    caller.require_admin()?;
    let revision = roles::delete(&context.store, &route.role()?, pool.unwrap_or(false), &caller.name).await?;
    Ok(Json(Revision { revision }))
}
