//! From options to a ranked pool.

use std::collections::HashMap;

use anyhow::ensure;
use rayon::prelude::*;
use shortlist_domain::{
    Column, DecisionKind, FilterError, Pool, PoolBuilder, Ranking, Reading, Removal, Screen, Status, limits,
};
use shortlist_encoder::Reader;
use shortlist_rank::{Inputs, Learner, Model, Ranked};
use shortlist_report::{Explanation, Impact, Listed};

use super::{Options, decisions::Decisions};
use crate::{Global, input, model, output, progress, terminal::count};

/// How many skipped rows a receipt names on the way to a ranking.
const SKIPPED_SHOWN: usize = 10;
/// How many candidates are offered for a second look.
const SECOND_LOOK: usize = 3;
/// How many lines are explained at once, on all cores, while a whole ranking is written.
const BATCH: usize = 4096;

/// A pool, ranked for one role.
pub struct Search {
    /// The role's keyword phrases.
    pub keywords: Vec<String>,
    /// The candidates of all the files.
    pub pool: Pool,
    /// Their order, fits and cut-off.
    pub ranking: Ranking,
    /// How many each condition of the filter removed.
    pub removals: Vec<Removal>,
    /// A table for each `--impact` column.
    pub impacts: Vec<Impact>,
    /// One for each file and each decision, as a role that was given them would count.
    pub revision: usize,
    readings: Readings,
    screen: Screen,
    decisions: Decisions,
    learner: Learner,
}

/// The reading of each candidate's headline. Equal headlines share one.
struct Readings {
    distinct: Vec<Reading>,
    each: Vec<usize>,
}

impl Search {
    /// Reads, checks and ranks. Receipts go to standard error, and every refusal comes before the model is loaded.
    pub fn run(global: &Global, options: &Options) -> anyhow::Result<Self> {
        let filter = options.filter();
        filter.validate()?;
        let (pool, other_ids) = read_files(options)?.finish_with_other_ids();
        filter.check_columns(&pool.columns)?;
        if let Some(name) = options.impact.iter().find(|name| Column::find(name, &pool.columns).is_none()) {
            return Err(FilterError::no_column(name, &pool.columns).into());
        }
        let decisions = Decisions::gather(options, &pool, &other_ids)?;
        let screen = Screen::new(&filter, &pool.columns);
        let (passes, removals) = screen.apply(&pool);

        let reader = Reader::new(model::load(global)?);
        if !reader.knows_occupations() {
            output::tell(
                "The index of occupations belongs to the default model, so with this one \
                 headlines are compared as text alone.",
            );
        }
        let phrases: Vec<&str> = options.keywords.iter().map(String::as_str).collect();
        let keywords = reader.read_keywords(&phrases)?;
        let readings = Readings::of(&pool, &reader)?;
        let Ranked { ranking, learner } = shortlist_rank::rank(&Inputs {
            model: &Model::shipped(),
            keywords: &keywords,
            readings: &readings.each.iter().map(|&at| &readings.distinct[at]).collect::<Vec<_>>(),
            decided: &decisions.decided(),
            passes: &passes,
            recall: options.recall,
        });

        let statuses =
            || ranking.entries.iter().map(|entry| (&pool.candidates[entry.candidate as usize], entry.status));
        let impacts =
            options.impact.iter().map(|name| shortlist_report::impact(&pool.columns, name, statuses()));
        let impacts = impacts.collect::<Result<_, _>>()?;
        let (keywords, revision) = (options.keywords.clone(), options.files.len() + decisions.len());
        Ok(Self {
            keywords,
            pool,
            ranking,
            removals,
            impacts,
            revision,
            readings,
            screen,
            decisions,
            learner,
        })
    }

    /// The line at `position`, from 0, with its reasons.
    pub fn listed(&self, position: usize) -> Listed<'_> {
        let entry = self.ranking.entries[position];
        let candidate = &self.pool.candidates[entry.candidate as usize];
        let reasons =
            self.learner.explain(&self.readings.distinct[self.readings.each[entry.candidate as usize]]);
        let at = |place: u32| self.pool.candidates.get(place as usize);
        Listed {
            rank: position + 1,
            candidate,
            fit: entry.fit,
            status: entry.status,
            screening: self.screen.explain(&candidate.row),
            reasons: Some(Explanation::new(&reasons, &candidate.row.headline, &self.keywords, at)),
            decision: match entry.status {
                Status::Starred => Some(DecisionKind::Star),
                Status::Rejected => Some(DecisionKind::Reject),
                Status::Unavailable => Some(DecisionKind::Unavailable),
                _ => None,
            },
            note: self.decisions.note(entry.candidate),
        }
    }

    /// Every line, in order.
    pub fn everyone(&self) -> impl Iterator<Item = Listed<'_>> {
        let total = self.ranking.entries.len();
        (0..total).step_by(BATCH).flat_map(move |start| {
            (start..total.min(start + BATCH)).into_par_iter().map(|at| self.listed(at)).collect::<Vec<_>>()
        })
    }

    /// How many are starred or shortlisted. They come first.
    pub fn shortlisted(&self) -> usize {
        self.ranking.entries.partition_point(|entry| entry.status.on_shortlist())
    }

    /// The positions of a few candidates from below the cut-off.
    pub fn second_look(&self) -> Vec<usize> {
        self.ranking.second_look(SECOND_LOOK)
    }
}

impl Readings {
    fn of(pool: &Pool, reader: &Reader) -> anyhow::Result<Self> {
        let (mut headlines, mut places) = (Vec::new(), HashMap::new());
        let each = pool.candidates.iter().map(|candidate| {
            *places.entry(candidate.row.headline.as_str()).or_insert_with_key(|headline| {
                headlines.push(*headline);
                headlines.len() - 1
            })
        });
        let each = each.collect();
        let bar = progress::bar("Reading headlines", headlines.len());
        Ok(Self { distinct: reader.read_headlines(&headlines, &|finished| bar.inc(finished as u64))?, each })
    }
}

fn read_files(options: &Options) -> anyhow::Result<PoolBuilder> {
    let mut builder = PoolBuilder::default();
    let mut each_alone = 0;
    for path in &options.files {
        let intake = options.columns.read(path)?;
        output::tell(&input::describe(path, &intake.receipt, SKIPPED_SHOWN));
        each_alone += intake.sheet.rows.len() - intake.receipt.merged;
        builder.add(intake.sheet);
        let most = limits::POOL_CANDIDATES;
        ensure!(
            builder.people() <= most,
            "the files are over the limit of {} candidates in a pool",
            count(most)
        );
    }
    if each_alone > builder.people() {
        output::tell(&format!("{} more merged across the files", count(each_alone - builder.people())));
    }
    Ok(builder)
}
