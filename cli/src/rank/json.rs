//! A ranking as JSON.

use std::io::{self, Write};

use serde::{Serialize, Serializer};
use shortlist_compare::LabelSource;
use shortlist_domain::{Cutoff, Removal};
use shortlist_report::{CandidateJson, Impact};

use super::Search;

#[derive(Serialize)]
struct RankingJson<'a> {
    revision: usize,
    method: String,
    /// What taught a learner.
    #[serde(skip_serializing_if = "Option::is_none")]
    labels: Option<&'a LabelSource>,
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

#[derive(Serialize)]
struct Line<'a> {
    #[serde(flatten)]
    candidate: CandidateJson,
    #[serde(skip_serializing_if = "Option::is_none")]
    wins: Option<&'a u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    golf_score: Option<&'a f32>,
}

fn everyone<S: Serializer>(search: &Search, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(search.everyone().zip(&search.ranking.entries).map(|(listed, entry)| Line {
        candidate: CandidateJson::from(&listed),
        wins: search.rival.wins.get(entry.candidate as usize),
        golf_score: search.rival.penalties.get(entry.candidate as usize),
    }))
}

pub(super) fn write(out: &mut dyn Write, search: &Search) -> io::Result<()> {
    let ranking = RankingJson {
        revision: search.revision,
        method: search.methods.name.text(),
        labels: search.rival.labels.as_ref(),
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
