//! The reasons for a fit, in the words of the pool and the role.

use std::fmt;

use serde::Serialize;
use shortlist_domain::{Candidate, DecisionKind, Key, Reasons};
use utoipa::ToSchema;

/// Why a candidate has their fit.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct Explanation {
    /// The part of the headline that counted. Null where it says nothing about work.
    pub part: Option<String>,
    /// The occupation that this part was read as, where one is near enough to name.
    pub occupation: Option<String>,
    /// The role's keyword phrase that it matched best.
    pub keyword: String,
    /// The fit before any decision.
    pub prior: f32,
    /// The few decisions that moved the fit most, largest first.
    pub influences: Vec<InfluenceJson>,
    /// What the role's deep RankNet added to the fit. Left out where it has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub boost: Option<f32>,
}

/// What one decision did to a fit.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
#[schema(as = Influence)]
pub struct InfluenceJson {
    /// The key of the candidate who was decided on.
    #[schema(value_type = String)]
    pub key: Key,
    /// Their id.
    pub id: String,
    /// Their headline.
    pub headline: String,
    /// `star` or `reject`.
    #[schema(value_type = String)]
    pub kind: DecisionKind,
    /// The change in fit.
    pub shift: f32,
}

impl Explanation {
    /// Puts words to the `reasons` for `headline`. `at` gives the candidate at a place in the pool; a decision on
    /// someone whom it does not give, such as someone since erased, is left out.
    pub fn new<'a>(
        reasons: &Reasons,
        headline: &str,
        keywords: &[String],
        at: impl Fn(u32) -> Option<&'a Candidate>,
    ) -> Self {
        let influences = reasons.influences.iter().filter_map(|influence| {
            let Candidate { key, row, .. } = at(influence.candidate)?;
            Some(InfluenceJson {
                key: *key,
                id: row.id.clone(),
                headline: row.headline.clone(),
                kind: if influence.wanted { DecisionKind::Star } else { DecisionKind::Reject },
                shift: influence.shift,
            })
        });
        Self {
            part: reasons.part.clone().and_then(|part| headline.get(part)).map(Into::into),
            occupation: reasons.occupation.clone(),
            keyword: keywords.get(reasons.keyword).cloned().unwrap_or_default(),
            prior: reasons.prior.get(),
            influences: influences.collect(),
            boost: reasons.boost,
        }
    }
}

/// One line, such as `"HR Lead" read as HR manager, compared with "human resources"; +0.12 from the star on 89`.
impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.part, &self.occupation) {
            (Some(part), Some(occupation)) => write!(f, "\"{part}\" read as {occupation},")?,
            (Some(part), None) => write!(f, "\"{part}\"")?,
            (None, _) => write!(f, "a headline that names no work,")?,
        }
        write!(f, " compared with \"{}\"", self.keyword)?;
        self.influences.iter().try_for_each(|influence| write!(f, "; {influence}"))?;
        self.boost.iter().try_for_each(|boost| write!(f, "; {boost:+.2} from the role's trained model"))
    }
}

impl fmt::Display for InfluenceJson {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let what = if self.kind == DecisionKind::Star { "star on" } else { "rejection of" };
        write!(f, "{:+.2} from the {what} {}", self.shift, self.id)
    }
}
