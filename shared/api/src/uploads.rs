//! `/roles/{role}/uploads`

use std::collections::BTreeMap;

use axum::{
    Json,
    extract::State,
    http::{HeaderMap, StatusCode, header},
};
use serde::{Deserialize, Serialize};
use shortlist_domain::Field;
use shortlist_service::{
    Name, roles,
    uploads::{self, UploadView},
};
use utoipa::ToSchema;

use crate::{
    Caller, Context,
    extract::{Body, Route},
    problem::Answer,
};

#[derive(Serialize, ToSchema)]
pub struct Uploads {
    /// The role's revision, which covers each of these that is done.
    revision: u64,
    /// Oldest first.
    uploads: Vec<UploadView>,
}

#[derive(Serialize, ToSchema)]
pub struct RoleUpload {
    /// The role's revision, which covers this upload if it is done.
    revision: u64,
    #[serde(flatten)]
    upload: UploadView,
}

/// Read after the uploads, so that it covers them.
async fn revision(context: &Context, role: &Name) -> Answer<u64> {
    Ok(roles::get(&context.store, role).await?.revision)
}

async fn answer(context: &Context, role: &Name, upload: UploadView) -> Answer<Json<RoleUpload>> {
    Ok(Json(RoleUpload { revision: revision(context, role).await?, upload }))
}

/// The uploads of a role's pool
#[utoipa::path(
    get, path = "/roles/{role}/uploads", params(("role" = String, Path)), responses((status = OK, body = Uploads))
)]
pub async fn list_uploads(State(context): State<Context>, _: Caller, route: Route) -> Answer<Json<Uploads>> {
    let role = route.role()?;
    let uploads = uploads::list(&context.store, &role).await?;
    Ok(Json(Uploads { revision: revision(&context, &role).await?, uploads }))
}

/// An upload's state and receipt
#[utoipa::path(
    get, path = "/roles/{role}/uploads/{upload}", params(("role" = String, Path), ("upload" = String, Path)),
    responses((status = OK, body = RoleUpload))
)]
pub async fn get_upload(State(context): State<Context>, _: Caller, route: Route) -> Answer<Json<RoleUpload>> {
    let role = route.role()?;
    answer(&context, &role, uploads::get(&context.store, &role, route.text("upload")).await?).await
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewUpload {
    /// The file's name.
    name: String,
    /// The header to read a field from, such as `{"headline": "Position"}`.
    #[serde(default)]
    #[schema(value_type = BTreeMap<String, String>)]
    columns: BTreeMap<Field, String>,
}

#[derive(Serialize, ToSchema)]
pub struct UploadLink {
    /// The upload's id.
    upload: String,
    /// PUT the file's bytes here within 15 minutes, with no token.
    url: String,
    /// The role's revision.
    revision: u64,
}

/// Ask for a link to upload a file to
#[utoipa::path(
    post, path = "/roles/{role}/uploads", params(("role" = String, Path)), request_body = NewUpload,
    responses((status = CREATED, body = UploadLink))
)]
pub async fn announce_upload(
    State(context): State<Context>,
    caller: Caller,
    route: Route,
    headers: HeaderMap,
    Body(NewUpload { name, columns }): Body<NewUpload>,
) -> Answer<(StatusCode, Json<UploadLink>)> {
    let role = route.role()?;
    let (upload, mut url) =
        uploads::announce(&context.store, &*context.links, &role, &name, columns, &caller.name).await?;
    // A link to this very server keeps the name by which the client knows it.
    if let Some(host) =
        headers.get(header::HOST).and_then(|host| host.to_str().ok()).filter(|_| url.starts_with('/'))
    {
        url = format!("http://{host}{url}");
    }
    Ok((StatusCode::CREATED, Json(UploadLink { upload, url, revision: revision(&context, &role).await? })))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ColumnChoices {
    /// The header to read a field from, such as `{"headline": "Position"}`.
    #[schema(value_type = BTreeMap<String, String>)]
    columns: BTreeMap<Field, String>,
}

/// Have a refused file read again, with chosen columns
#[utoipa::path(
    patch, path = "/roles/{role}/uploads/{upload}", params(("role" = String, Path), ("upload" = String, Path)),
    request_body = ColumnChoices, responses((status = OK, body = RoleUpload))
)]
pub async fn pick_columns(
    State(context): State<Context>,
    _: Caller,
    route: Route,
    Body(ColumnChoices { columns }): Body<ColumnChoices>,
) -> Answer<Json<RoleUpload>> {
    let role = route.role()?;
    answer(
        &context,
        &role,
        uploads::pick_columns(&context.store, &role, route.text("upload"), &columns).await?,
    )
    .await
}

/// Withdraw a file that was dropped by mistake
#[utoipa::path(
    delete, path = "/roles/{role}/uploads/{upload}", params(("role" = String, Path), ("upload" = String, Path)),
    responses((status = OK, body = RoleUpload))
)]
pub async fn withdraw_upload(
    State(context): State<Context>,
    caller: Caller,
    route: Route,
) -> Answer<Json<RoleUpload>> {
    let role = route.role()?;
    answer(
        &context,
        &role,
        uploads::withdraw(&context.store, &role, route.text("upload"), &caller.name).await?,
    )
    .await
}
