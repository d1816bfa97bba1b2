//! A ranking as JSON.

use std::io::{self, Write};

use serde::{Serialize, Serializer};
use shortlist_domain::{Cutoff, Removal};
use shortlist_report::{CandidateJson, Impact};

use super::Search;

#[derive(Serialize)]
struct RankingJson<'a> {
    revision: usize,
    total: usize,
    shortlisted: usize,
    cutoff: Cutoff,
    filters: &'a [Removal],
    /// Ranks.
    second_look: Vec<usize>,
    impact: &'a [Impact],
    #[serde(serialize_with = "everyone")]
    candidates: &'a Search,
}

fn everyone<S: Serializer>(search: &Search, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(search.everyone().map(|listed| CandidateJson::from(&listed)))
}

pub(super) fn write(out: &mut dyn Write, search: &Search) -> io::Result<()> {
    let ranking = RankingJson {
        revision: search.revision,
        total: search.ranking.entries.len(),
        shortlisted: search.shortlisted(),
        cutoff: search.ranking.cutoff,
        filters: &search.removals,
        second_look: search.second_look().into_iter().map(|position| position + 1).collect(),
        impact: &search.impacts,
        candidates: search,
    };
    serde_json::to_writer(&mut *out, &ranking)?;
    writeln!(out)
}
