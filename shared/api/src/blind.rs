//! What `blind=true` leaves out of an answer, so that a page cannot show it by mistake.

use std::borrow::Cow;

use shortlist_domain::blind;
use shortlist_report::CandidateJson;

/// Stands for the conditions that would tell of a place, a count, a column or a personal word.
const HIDDEN_CONDITION: &str = "a hidden detail fails the filter";

/// `headline` without its personal words, if it has any.
pub fn changed(headline: &str) -> Option<String> {
    match blind::headline(headline) {
        Cow::Borrowed(_) => None,
        Cow::Owned(blind) => Some(blind),
    }
}

/// Every field is named, so that a new one does not compile until it is decided on here.
pub fn candidate(candidate: CandidateJson) -> CandidateJson {
    let CandidateJson { rank, key, id, headline, fit, status, look_alike, unknown, .. } = candidate;
    let (mut reasons, mut filtered_by) = (candidate.reasons, candidate.filtered_by);
    if let Some(reasons) = &mut reasons {
        reasons.part = reasons.part.take().and_then(|part| {
            let start = headline.find(&part)?;
            Some(blind::part(&headline, start..start + part.len()).into())
        });
        for influence in &mut reasons.influences {
            influence.headline = blind::headline(&influence.headline).into();
            influence.id = number(&influence.id);
        }
    }
    let blind = changed(&headline);
    let failed = filtered_by.len();
    filtered_by.retain(|reason| blind.is_none() && is_about_the_headline(reason));
    filtered_by.extend((filtered_by.len() < failed).then(|| HIDDEN_CONDITION.to_owned()));
    CandidateJson {
        rank,
        key,
        id: number(&id),
        headline: blind.unwrap_or(headline),
        location: None,
        connections: None,
        fit,
        status,
        name: None,
        link: None,
        look_alike,
        filtered_by,
        unknown,
        place: None,
        reasons,
    }
}

fn is_about_the_headline(reason: &str) -> bool {
    ["headline lacks \"", "headline has \""].iter().any(|start| reason.starts_with(start))
}

/// A file's id can be an email or a profile's name.
fn number(id: &str) -> String {
    if id.bytes().all(|byte| byte.is_ascii_digit()) { id.into() } else { String::new() }
}
