//! The parts of a request, each refused with a problem document.

use std::{fmt::Display, str::FromStr};

use axum::{
    body::Bytes,
    extract::{FromRequest, FromRequestParts, Path, Request},
    http::{StatusCode, request::Parts},
};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use shortlist_domain::Key;
use shortlist_service::Name;
use utoipa::{IntoParams, ToSchema, openapi::path::ParameterIn};

use crate::problem::{Answer, Problem};

/// Who is calling. The host puts it in each request's extensions; without it, every route that holds data is 401.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Caller {
    /// The name under which their decisions are recorded.
    pub name: String,
    /// Whether they may delete roles and erase people.
    pub admin: bool,
}

impl Caller {
    pub(crate) fn require_admin(&self) -> Answer<()> {
        if self.admin {
            Ok(())
        } else {
            Err(Problem::new(StatusCode::FORBIDDEN, "this needs the admin group"))
        }
    }
}

impl<S: Sync> FromRequestParts<S> for Caller {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Answer<Self> {
        parts.extensions.get().cloned().ok_or_else(|| Problem::new(StatusCode::UNAUTHORIZED, "sign in first"))
    }
}

/// The parameters of a route's path.
pub struct Route(Vec<(String, String)>);

impl Route {
    pub fn text(&self, name: &str) -> &str {
        self.0.iter().find(|(known, _)| known == name).map_or("", |(_, value)| value)
    }

    pub fn role(&self) -> Answer<Name> {
        Ok(self.text("role").parse()?)
    }

    pub fn key(&self) -> Answer<Key> {
        self.find("key")
    }

    /// What cannot be a name of the right kind names nothing.
    pub fn find<T: FromStr<Err: Display>>(&self, name: &str) -> Answer<T> {
        self.text(name)
            .parse()
            .map_err(|fault| Problem::new(StatusCode::NOT_FOUND, format!("no such {name}: {fault}")))
    }
}

impl<S: Send + Sync> FromRequestParts<S> for Route {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Answer<Self> {
        let path = Path::from_request_parts(parts, state).await;
        path.map(|Path(parameters)| Self(parameters)).map_err(|fault| Problem::invalid(fault.body_text()))
    }
}

#[derive(Deserialize, IntoParams)]
pub struct Nothing {}

/// One or two groups of query parameters. Any other is refused: a misspelt filter must not let everyone through.
pub struct Query<A, B = Nothing>(pub A, pub B);

impl<S: Sync, A: DeserializeOwned + IntoParams, B: DeserializeOwned + IntoParams> FromRequestParts<S>
    for Query<A, B>
{
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Answer<Self> {
        let query = parts.uri.query().unwrap_or_default();
        let known =
            [A::into_params(|| Some(ParameterIn::Query)), B::into_params(|| Some(ParameterIn::Query))];
        let known: Vec<&str> = known.iter().flatten().map(|parameter| &*parameter.name).collect();
        let given: Vec<(String, String)> = decode(query)?;
        if let Some((name, _)) = given.iter().find(|(name, _)| !known.contains(&&**name)) {
            return Err(Problem::invalid(format!(
                "{name:?} is no parameter here; there are {}",
                known.join(", ")
            )));
        }
        Ok(Self(decode(query)?, decode(query)?))
    }
}

fn decode<T: DeserializeOwned>(query: &str) -> Answer<T> {
    let decoded =
        serde_path_to_error::deserialize(serde_html_form::Deserializer::from_bytes(query.as_bytes()));
    decoded.map_err(|fault| Problem::invalid(format!("the query's {fault}")))
}

/// The items of a parameter that can be repeated, or list them with commas.
pub fn items(values: &[String]) -> impl Iterator<Item = &str> {
    values.iter().flat_map(|value| value.split(',')).map(str::trim).filter(|item| !item.is_empty())
}

/// A request's bytes.
pub struct Raw(pub Bytes);

impl<S: Send + Sync> FromRequest<S> for Raw {
    type Rejection = Problem;

    async fn from_request(request: Request, state: &S) -> Answer<Self> {
        Bytes::from_request(request, state).await.map(Self).map_err(|fault| match fault.status() {
            status @ StatusCode::PAYLOAD_TOO_LARGE => {
                Problem::new(status, format!("a request has at most {} bytes", crate::LARGEST_BODY))
            }
            status => Problem::new(status, fault.body_text()),
        })
    }
}

/// A JSON body, whatever content type it claims: `curl -d` claims a form.
pub struct Body<T>(pub T);

impl<S: Send + Sync, T: DeserializeOwned> FromRequest<S> for Body<T> {
    type Rejection = Problem;

    async fn from_request(request: Request, state: &S) -> Answer<Self> {
        let Raw(bytes) = Raw::from_request(request, state).await?;
        // serde would take a list for the fields in order.
        if !bytes.trim_ascii_start().starts_with(b"{") {
            return Err(Problem::invalid("the body must be a JSON object"));
        }
        axum::Json::from_bytes(&bytes)
            .map(|json| Self(json.0))
            .map_err(|fault| Problem::invalid(fault.body_text()))
    }
}
