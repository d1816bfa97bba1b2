//! `/model` and `/roles/{role}/model`

use axum::{Json, extract::State};
use shortlist_service::training::{self, Report, Status};

use crate::{Caller, Context, extract::Route, problem::Answer};

/// Where the training of the weights shared by all roles stands
#[utoipa::path(get, path = "/model", responses((status = OK, body = Status)))]
pub async fn get_shared_model(State(context): State<Context>, _: Caller) -> Answer<Json<Status>> {
    Ok(Json(training::status(&context.store, None).await?))
}

/// Go back to the earlier shared weights (admin)
#[utoipa::path(post, path = "/model/rollback", responses((status = OK, body = Report)))]
pub async fn roll_back_shared_model(State(context): State<Context>, caller: Caller) -> Answer<Json<Report>> {
    caller.require_admin()?;
    Ok(Json(training::go_back(&context.store, None, &caller.name).await?))
}

/// Where the training of a role's own model stands
#[utoipa::path(
    get, path = "/roles/{role}/model", params(("role" = String, Path)), responses((status = OK, body = Status))
)]
pub async fn get_role_model(State(context): State<Context>, _: Caller, route: Route) -> Answer<Json<Status>> {
    Ok(Json(training::status(&context.store, Some(&route.role()?)).await?))
}

/// Go back to a role's earlier model, or to none (admin)
#[utoipa::path(
    post, path = "/roles/{role}/model/rollback", params(("role" = String, Path)),
    responses((status = OK, body = Report))
)]
pub async fn roll_back_role_model(
    State(context): State<Context>,
    caller: Caller,
    route: Route,
) -> Answer<Json<Report>> {
    caller.require_admin()?;
    Ok(Json(training::go_back(&context.store, Some(&route.role()?), &caller.name).await?))
}
