//! `/` and `/page/{file}`: the review page. It holds no data, so it needs no caller.

use std::sync::Arc;

use axum::{
    Json, Router,
    extract::State,
    http::{StatusCode, Uri, header},
    middleware::map_response,
    response::{IntoResponse, Response},
    routing::get,
};
use serde::Serialize;
use shortlist_service::{Error, ports::Links};

use crate::{Problem, extract::Route, keep_private, problem::Answer};

macro_rules! embed {
    ($($name:literal)*) => { &[$(($name, include_str!(concat!("../page/", $name)))),*] };
}

const FRONT: &str = include_str!("../page/index.html");
const FILES: &[(&str, &str)] = embed! {
    "address.js" "api.js" "base.css" "brief.js" "chart.js" "controls.css" "decider.js" "detail.css"
    "detail.js" "dialog.js" "dom.js" "fairness.js" "feed.js" "files.js" "filter.js" "icon.svg" "icons.js"
    "keys.js" "layout.css" "list.css" "list.js" "main.js" "narrow.css" "notices.js" "outbox.js" "parts.js"
    "people.js" "progress.js" "queue.js" "ranking.js" "review.css" "review.js" "role.js" "roles.js" "row.js"
    "share.js" "sign-in.js" "status.js" "toolbar.js" "types.js" "upload.js" "views.js" "words.js"
};

/// No inline script or style, no markup from a string, and no frame around the page.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; base-uri 'none'; \
    form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'";

/// Where the page's users sign in, by OpenID Connect's authorization code with PKCE.
#[derive(Clone, Debug, Serialize)]
pub struct SignIn {
    /// The issuer's address.
    pub issuer: String,
    /// The page's client id. The client has no secret.
    pub client: String,
    /// The address of Cognito's own sign-in pages. Without it, the page asks the issuer for its endpoints.
    pub domain: Option<String>,
}

#[derive(Clone)]
struct Host {
    links: Arc<dyn Links>,
    sign_in: Option<SignIn>,
}

/// The page's routes. It may send files to where `links` point, and to no other site.
pub fn page(links: Arc<dyn Links>, sign_in: Option<SignIn>) -> Router {
    Router::new()
        .route("/", get(front))
        .route("/page/sign-in.json", get(async |State(host): State<Host>| Json(host.sign_in)))
        .route("/page/{file}", get(file))
        .layer(map_response(keep_private))
        .with_state(Host { links, sign_in })
}

async fn front(State(Host { links, sign_in }): State<Host>) -> Answer<Response> {
    // Only a link knows its bucket's address. Downloads are followed, not fetched, so they need no entry.
    let upload = links.for_upload("any").await.map_err(Error::from)?;
    let tokens = sign_in.map(|it| it.domain.unwrap_or(it.issuer));
    let sites: String = [Some(upload), tokens].iter().flatten().filter_map(|url| source(url)).collect();
    let headers = [
        (header::CONTENT_TYPE, "text/html; charset=utf-8".to_owned()),
        (header::CONTENT_SECURITY_POLICY, format!("{POLICY}; connect-src 'self'{sites}")),
        (header::REFERRER_POLICY, "no-referrer".to_owned()),
    ];
    Ok((headers, FRONT).into_response())
}

/// A space and the origin of `url`, unless it is relative.
fn source(url: &str) -> Option<String> {
    let url: Uri = url.parse().ok()?;
    Some(format!(" {}://{}", url.scheme()?, url.authority()?))
}

async fn file(route: Route) -> Answer<Response> {
    let found = FILES.iter().find(|(name, _)| *name == route.text("file"));
    let (name, text) =
        found.ok_or_else(|| Problem::new(StatusCode::NOT_FOUND, "the page has no such file"))?;
    let media_type = match name.rsplit('.').next() {
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    Ok(([(header::CONTENT_TYPE, media_type)], *text).into_response())
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use axum::{body::Body, extract::Request};
    use shortlist_service::ports::PortResult;
    use tower::ServiceExt;

    use super::*;

    struct Under(&'static str);

    #[async_trait::async_trait]
    impl Links for Under {
        async fn for_upload(&self, path: &str) -> PortResult<String> {
            Ok(format!("{}/{path}?signature=1", self.0))
        }

        async fn for_download(&self, _: &str) -> PortResult<Option<String>> {
            Ok(None)
        }
    }

    async fn connects_to(bucket: &'static str, sign_in: Option<SignIn>) -> String {
        let answer =
            page(Arc::new(Under(bucket)), sign_in).oneshot(Request::new(Body::empty())).await.unwrap();
        let policy = answer.headers()[header::CONTENT_SECURITY_POLICY].to_str().unwrap();
        policy.split_once("connect-src ").unwrap().1.into()
    }

    #[tokio::test]
    async fn the_page_reaches_only_its_bucket_and_the_maker_of_its_tokens() {
        assert_eq!(connects_to("/drop", None).await, "'self'");
        let own = SignIn { issuer: "https://id.example/realm".into(), client: "page".into(), domain: None };
        let cognito = SignIn { domain: Some("https://auth.example".into()), ..own.clone() };
        let bucket = "https://s3.example";
        assert_eq!(connects_to(bucket, Some(own)).await, "'self' https://s3.example https://id.example");
        assert_eq!(
            connects_to(bucket, Some(cognito)).await,
            "'self' https://s3.example https://auth.example"
        );
    }

    #[test]
    fn every_file_of_the_page_is_served() {
        let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/page")).unwrap();
        let on_disk: BTreeSet<_> =
            folder.map(|file| file.unwrap().file_name().into_string().unwrap()).collect();
        assert_eq!(
            on_disk,
            FILES.iter().map(|(name, _)| *name).chain(["index.html"]).map(Into::into).collect()
        );
    }
}
