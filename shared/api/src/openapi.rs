//! The API's description, made from its routes.

use axum::Json;
use utoipa::{
    OpenApi,
    openapi::{
        self, Content, Ref, Response,
        security::{Http, HttpAuthScheme, SecurityScheme},
    },
};

use crate::problem::{self, Problem};

/// Ranks sourced candidates for a role, and learns from each star.
#[derive(OpenApi)]
#[openapi(
    info(title = "Shortlist", description = "Ranks sourced candidates for a role, and learns from each star."),
    components(schemas(Problem)),
    security(("token" = []), ())
)]
struct Api;

pub async fn describe() -> Json<openapi::OpenApi> {
    let mut api = Api::openapi().merge_from(crate::read_routes().merge(crate::write_routes()).into_openapi());
    api.info.license = None;
    let token = SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer));
    api.components.get_or_insert_default().add_security_scheme("token", token);

    let content = Content::new(Some(Ref::from_schema_name("Problem")));
    let refusal =
        Response::builder().description("Why it was not done").content(problem::MEDIA_TYPE, content).build();
    for path in api.paths.paths.values_mut() {
        let operations = [&mut path.get, &mut path.put, &mut path.post, &mut path.patch, &mut path.delete];
        for operation in operations.into_iter().flatten() {
            operation.responses.responses.insert("default".into(), refusal.clone().into());
        }
    }
    Json(api)
}
