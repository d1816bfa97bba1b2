//! How well a method does on a benchmark.

use rayon::prelude::*;
use serde::Serialize;
use shortlist_domain::{Decided, Fit};

use crate::{
    Method, arrange, metrics,
    review::{Case, Feedback, Protocol, Review},
};

/// Quality is followed up to this many stars.
const STARS: usize = 10;
/// The fits and the cut-off are judged again after this many reads.
const LATER: usize = 20;
/// Calibration is judged on fits above this, as nearly all of a pool lies below.
const FIT_FLOOR: f32 = 0.05;
/// The shares of good candidates in the pools that are made from each role's own.
const SHARES_GOOD: [f64; 4] = [0.01, 0.1, 0.7, 0.0];

/// Means over the roles of a benchmark.
#[derive(Clone, Debug, Serialize)]
pub struct Evaluation {
    /// Mean average precision of the order read.
    pub map: f64,
    /// NDCG of the first 5 read.
    pub ndcg_at_5: f64,
    /// NDCG of the first 10 read.
    pub ndcg_at_10: f64,
    /// Mean reciprocal rank.
    pub mrr: f64,
    /// Profiles read until 80% of the good ones are found.
    pub reads_to_80: f64,
    /// Profiles read until 95% are found.
    pub reads_to_95: f64,
    /// The fits and the cut-off before any decision.
    #[serde(flatten)]
    pub first: Shortlists,
    /// The same after 20 reads, where there is feedback.
    pub after_20_reads: Option<Shortlists>,
    /// For 0, 1, 2... stars: the quality if the recruiter said nothing after that star.
    pub by_stars: Vec<AfterStars>,
    /// The fits and the cut-off before any decision, on pools of other richness, if the method can take them.
    pub pools: Vec<MadePool>,
}

/// How true the fits and the cut-off are.
#[derive(Clone, Debug, Serialize)]
pub struct Shortlists {
    /// See [`metrics::calibration_error`]; over the undecided with a fit above 0.05.
    pub calibration_error: f64,
    /// The share of the good candidates that is shortlisted or starred. `None` where none is good.
    pub cutoff_recall: Option<f64>,
    /// The share of the pool that is.
    pub pool_kept: f64,
}

/// The quality of the order after some stars.
#[derive(Clone, Debug, Serialize)]
pub struct AfterStars {
    /// How many.
    pub stars: usize,
    /// Mean average precision.
    pub map: f64,
    /// Profiles read until 80% of the good ones are found.
    pub reads_to_80: f64,
}

/// Pools drawn from the benchmark's.
#[derive(Clone, Debug, Serialize)]
pub struct MadePool {
    /// The share of each that is good.
    pub share_good: f64,
    /// How the method did.
    #[serde(flatten)]
    pub shortlists: Shortlists,
}

/// One ranking, against the labels.
struct Judged {
    fits: Vec<(f32, bool)>,
    recall: Option<f64>,
    kept: f64,
}

/// One role's review.
struct Trial {
    /// [`Review::outcome`] after each of the first stars.
    by_stars: Vec<Vec<bool>>,
    outcome: Vec<bool>,
    first: Judged,
    later: Option<Judged>,
    pools: Option<[Judged; SHARES_GOOD.len()]>,
}

/// Reviews each case with its method, which may differ so that none is judged on a role that it was trained on.
/// `progress` is called after each.
pub fn evaluate(
    cases: &[(&Case, &dyn Method)],
    protocol: Protocol,
    recall: f32,
    progress: &(dyn Fn() + Sync),
) -> Evaluation {
    let trials: Vec<_> = cases
        .par_iter()
        .map(|&(case, method)| trial(case, method, protocol, recall))
        .inspect(|_| progress())
        .collect();
    let over_roles = |measure: &dyn Fn(&Trial) -> f64| mean(trials.iter().map(measure)).unwrap_or(0.0);
    let ndcg = |k| {
        over_roles(&|trial| {
            metrics::ndcg(&trial.outcome.iter().map(|&good| good.into()).collect::<Vec<_>>(), k)
        })
    };
    let after = |stars: usize| {
        let outcome = |trial: &Trial| trial.by_stars.get(stars).unwrap_or(&trial.outcome).clone();
        AfterStars {
            stars,
            map: over_roles(&|trial| metrics::average_precision(&outcome(trial))),
            reads_to_80: over_roles(&|trial| metrics::reads_to(&outcome(trial), 0.8) as f64),
        }
    };
    let has_feedback = protocol.feedback != Feedback::None;
    let made = |(at, share_good): (usize, f64)| MadePool {
        share_good,
        shortlists: shortlists(trials.iter().flat_map(|trial| &trial.pools).map(|pools| &pools[at])),
    };
    Evaluation {
        map: over_roles(&|trial| metrics::average_precision(&trial.outcome)),
        ndcg_at_5: ndcg(5),
        ndcg_at_10: ndcg(10),
        mrr: over_roles(&|trial| metrics::reciprocal_rank(&trial.outcome)),
        reads_to_80: over_roles(&|trial| metrics::reads_to(&trial.outcome, 0.8) as f64),
        reads_to_95: over_roles(&|trial| metrics::reads_to(&trial.outcome, 0.95) as f64),
        first: shortlists(trials.iter().map(|trial| &trial.first)),
        after_20_reads: has_feedback
            .then(|| shortlists(trials.iter().filter_map(|trial| trial.later.as_ref()))),
        by_stars: (0..=if has_feedback { STARS } else { 0 }).map(after).collect(),
        pools: SHARES_GOOD
            .into_iter()
            .enumerate()
            .map(made)
            .filter(|_| trials.iter().all(|trial| trial.pools.is_some()))
            .collect(),
    }
}

fn trial(case: &Case, method: &dyn Method, protocol: Protocol, recall: f32) -> Trial {
    let mut review = Review::new(case, method, protocol);
    let first = judge(case, review.fits(), &[], recall);
    let (mut by_stars, mut later, mut reads) = (vec![review.outcome()], None, 0);
    while let Some(good) = review.read_next() {
        reads += 1;
        if good && by_stars.len() <= STARS {
            by_stars.push(review.outcome());
        }
        if reads == LATER {
            later = Some(judge(case, review.fits(), review.decided(), recall));
        }
    }
    // Another draw for each role.
    let seed = case.good.iter().position(|&good| good).unwrap_or(0) as u64;
    let made = |share| {
        let pool = case.with_share_good(share, seed);
        judge(&pool, &method.scores(&pool.query(&[])), &[], recall)
    };
    let pools = method.takes_any_pool().then(|| SHARES_GOOD.map(made));
    Trial { by_stars, outcome: review.outcome(), first, later, pools }
}

fn judge(case: &Case, fits: &[Fit], decided: &[Decided], recall: f32) -> Judged {
    use shortlist_domain::Status::{BelowCutoff, Shortlisted};
    let entries = arrange(fits, decided, &vec![true; fits.len()], recall).entries;
    let labelled = || entries.iter().map(|entry| (entry, case.good[entry.candidate as usize]));
    let undecided = labelled().filter(|(entry, _)| matches!(entry.status, Shortlisted | BelowCutoff));
    Judged {
        fits: undecided
            .map(|(entry, good)| (entry.fit.get(), good))
            .filter(|&(fit, _)| fit > FIT_FLOOR)
            .collect(),
        recall: mean(
            labelled().filter(|&(_, good)| good).map(|(entry, _)| entry.status.on_shortlist().into()),
        ),
        kept: mean(entries.iter().map(|entry| entry.status.on_shortlist().into())).unwrap_or(0.0),
    }
}

fn shortlists<'a>(all: impl Iterator<Item = &'a Judged> + Clone) -> Shortlists {
    Shortlists {
        calibration_error: metrics::calibration_error(
            all.clone().flat_map(|one| one.fits.iter().copied()),
            FIT_FLOOR,
        ),
        cutoff_recall: mean(all.clone().filter_map(|one| one.recall)),
        pool_kept: mean(all.map(|one| one.kept)).unwrap_or(0.0),
    }
}

fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    (count > 0.0).then(|| sum / count)
}
