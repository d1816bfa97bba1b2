//! One line of a ranking, with all that is shown of it.

use serde::Serialize;
use shortlist_domain::{Candidate, DecisionKind, Fit, Key, Screening, Status, places};
use utoipa::ToSchema;

use crate::Explanation;

/// A candidate in their place in a ranking.
#[derive(Clone, Debug)]
pub struct Listed<'a> {
    /// Their place, from 1.
    pub rank: usize,
    /// Who they are.
    pub candidate: &'a Candidate,
    /// Their fit.
    pub fit: Fit,
    /// Where they stand.
    pub status: Status,
    /// What the filter made of them.
    pub screening: Screening,
    /// Why they have their fit, where that was asked for.
    pub reasons: Option<Explanation>,
    /// The decision on them that stands.
    pub decision: Option<DecisionKind>,
    /// Its note.
    pub note: Option<&'a str>,
}

impl Listed<'_> {
    /// Why they stand where they do, in one line.
    pub fn reason(&self) -> String {
        let below = (self.status == Status::BelowCutoff).then(|| "below the cut-off".to_owned());
        let unknown = self.screening.unknown.iter().map(|field| format!("{field} unknown"));
        let parts = self.screening.reasons.iter().cloned().chain(below);
        parts
            .chain(self.reasons.as_ref().map(ToString::to_string))
            .chain(unknown)
            .collect::<Vec<_>>()
            .join("; ")
    }
}

/// A ranked candidate.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct CandidateJson {
    /// Their place in the ranking, from 1.
    pub rank: usize,
    /// What they are addressed by.
    #[schema(value_type = String)]
    pub key: Key,
    /// Their file's own id, or their row's number where it has none.
    pub id: String,
    /// The text that is scored.
    pub headline: String,
    /// Their location, as typed.
    pub location: Option<String>,
    /// Their count of connections; "500+" is 500.
    pub connections: Option<u32>,
    /// The probability, from 0 to 1, that the recruiter would want them.
    pub fit: f32,
    /// `starred`, `shortlisted`, `below_cutoff`, `filtered`, `unavailable` or `rejected`.
    #[schema(value_type = String)]
    pub status: Status,
    /// Their name.
    pub name: Option<String>,
    /// Their profile link, as typed.
    pub link: Option<String>,
    /// A number that they share with everyone who has the same name, headline and location. Null if no one has.
    pub look_alike: Option<u32>,
    /// Each condition of the filter that they fail.
    pub filtered_by: Vec<String>,
    /// What the filter needs and is not known of them: `location`, `connections`. They pass those conditions.
    pub unknown: Vec<String>,
    /// Their location, where it was recognised.
    pub place: Option<PlaceJson>,
    /// Why they have their fit.
    pub reasons: Option<Explanation>,
}

/// A recognised location.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
#[schema(as = Place)]
pub struct PlaceJson {
    /// The country's English name.
    pub country: String,
    /// Its ISO 3166 code of two letters.
    pub country_code: String,
    /// The state, province or region.
    pub region: Option<String>,
    /// The city.
    pub city: Option<String>,
    /// Degrees north: of the city, else of the region's largest city, else of the capital.
    pub latitude: Option<f32>,
    /// Degrees east.
    pub longitude: Option<f32>,
}

impl PlaceJson {
    fn of(location: &str) -> Option<Self> {
        let places::Place { country, region, city, coordinates } = places::resolve(location);
        Some(Self {
            country: country?.name.into(),
            country_code: country?.code.into(),
            region: region.map(Into::into),
            city: city.map(Into::into),
            latitude: coordinates.map(|at| at.latitude),
            longitude: coordinates.map(|at| at.longitude),
        })
    }
}

impl From<&Listed<'_>> for CandidateJson {
    fn from(listed: &Listed) -> Self {
        let Candidate { key, row, look_alike, .. } = listed.candidate;
        Self {
            rank: listed.rank,
            key: *key,
            id: row.id.clone(),
            headline: row.headline.clone(),
            location: row.location.clone(),
            connections: row.connections,
            fit: listed.fit.get(),
            status: listed.status,
            name: row.name.clone(),
            link: row.link.clone(),
            look_alike: *look_alike,
            filtered_by: listed.screening.reasons.clone(),
            unknown: listed.screening.unknown.iter().map(|&field| field.into()).collect(),
            place: row.location.as_deref().and_then(PlaceJson::of),
            reasons: listed.reasons.clone(),
        }
    }
}
