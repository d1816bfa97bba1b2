//! The query parameters that narrow a page or an export.

use jiff::Timestamp;
use serde::Deserialize;
use shortlist_domain::{Filter, Status};
use shortlist_service::Narrowing;
use utoipa::IntoParams;

use crate::{Problem, extract::items, problem::Answer};

#[derive(Default, Deserialize, IntoParams)]
#[serde(default)]
#[into_params(parameter_in = Query)]
pub struct NarrowingQuery {
    /// Any of `starred`, `shortlisted`, `below_cutoff`, `filtered`, `unavailable` and `rejected`, or `all`.
    pub status: Vec<String>,
    /// Words or a phrase that the headline must hold. One value can list alternatives.
    require: Vec<String>,
    /// Words or a phrase that the headline must not hold.
    exclude: Vec<String>,
    /// A place; any one is enough.
    location: Vec<String>,
    /// The least count of connections.
    min_connections: Option<u32>,
    /// `COLUMN=VALUE`, which rules a candidate out.
    exclude_value: Vec<String>,
    /// Only those who first came on this date (in UTC), or at this time, or later.
    since: Option<String>,
    /// Words to find in the headline, name or location.
    q: Option<String>,
    /// Only those whom one recruiter starred and another rejected.
    disputed: Option<bool>,
    /// Only a few from below the cut-off, suggested for a second look.
    second_look: Option<bool>,
}

impl NarrowingQuery {
    pub fn parse(self) -> Answer<Narrowing> {
        let statuses = match items(&self.status).any(|name| name == "all") {
            true => Vec::new(),
            false => items(&self.status).map(status).collect::<Answer<_>>()?,
        };
        let Self { require, exclude, location, min_connections, .. } = self;
        let mut filter = Filter { require, exclude, location, min_connections, ..Filter::default() };
        for pair in &self.exclude_value {
            let (column, value) =
                pair.split_once('=').ok_or_else(|| Problem::invalid("exclude_value is COLUMN=VALUE"))?;
            filter.exclude_values.entry(column.into()).or_default().push(value.into());
        }
        Ok(Narrowing {
            statuses,
            filter,
            since: self.since.as_deref().map(instant).transpose()?,
            search: self.q.filter(|words| !words.trim().is_empty()),
            blind: false,
            disputed: self.disputed.unwrap_or(false),
            second_look: self.second_look.unwrap_or(false),
        })
    }
}

fn status(name: &str) -> Answer<Status> {
    Status::ALL.into_iter().find(|status| status.name() == name).ok_or_else(|| {
        Problem::invalid(format!(
            "{name:?} is no status; there are {}",
            Status::ALL.map(Status::name).join(", ")
        ))
    })
}

fn instant(text: &str) -> Answer<Timestamp> {
    let instant = text.parse().ok().or_else(|| format!("{text}T00:00Z").parse().ok());
    instant.ok_or_else(|| {
        Problem::invalid("since is a date such as 2027-01-31, or a time such as 2027-01-31T09:00:00Z")
    })
}
