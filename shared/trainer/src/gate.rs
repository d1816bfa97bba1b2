//! What a model must show before it takes the place of the current one.

#[cfg(test)]
mod tests;

use shortlist_domain::Fit;
use shortlist_rank::{deep::log_odds, metrics::calibration_error};

use crate::Trial;

/// The least number of unseen decisions to judge on.
pub const LEAST_DECISIONS: usize = 100;
/// The least number of stars among them, and of rejections.
pub const LEAST_OF_EACH: usize = 20;
/// The share by which the wrongly ordered pairs of a star and a rejection must fall.
pub const MARGIN: f64 = 0.1;
/// How many standard errors that fall must be.
pub const STANDARD_ERRORS: f64 = 2.0;
/// The calibration error that is good enough. One above it must be no worse than the current model's.
pub const CALIBRATED: f64 = 0.05;
/// The most that personal words may move a fit's log-odds.
pub const PERSONAL_SHIFT: f64 = 0.01;

/// One unseen decision, and the fit that each model gave before it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Case {
    pub wanted: bool,
    pub current: Fit,
    pub new: Fit,
}

/// Whether each role's verdicts are enough to judge on. A role with one kind alone makes no pair, and does not count.
pub(crate) fn suffices(roles: impl Iterator<Item = Vec<bool>>) -> Result<(), String> {
    let verdicts: Vec<bool> =
        roles.filter(|it| it.contains(&true) && it.contains(&false)).flatten().collect();
    let stars = verdicts.iter().filter(|&&wanted| wanted).count();
    let rejections = verdicts.len() - stars;
    if verdicts.len() >= LEAST_DECISIONS && stars.min(rejections) >= LEAST_OF_EACH {
        return Ok(());
    }
    Err(format!(
        "too few unseen decisions to judge on: {stars} stars and {rejections} rejections that make pairs, where \
         {LEAST_DECISIONS} are needed, with {LEAST_OF_EACH} of each"
    ))
}

/// Judges `model` on each role's cases. `probes` holds its fits for headlines that differ in personal words alone.
pub(crate) fn judge<T>(model: T, roles: &[Vec<Case>], probes: &[Vec<Fit>]) -> Trial<T> {
    if let Err(too_few) = suffices(roles.iter().map(|cases| cases.iter().map(|case| case.wanted).collect())) {
        return Trial::refused(too_few);
    }
    let Order { decisions, current, new, standard_error } = Order::of(roles);
    let error = |fit: fn(&Case) -> Fit| {
        calibration_error(roles.iter().flatten().map(|it| (fit(it).get(), it.wanted)), -1.0)
    };
    let (error, current_error) = (error(|case| case.new), error(|case| case.current));
    let shifts =
        probes.iter().flat_map(|fits| fits.iter().map(|&fit| (log_odds(fit) - log_odds(fits[0])).abs()));

    let fault = if new > current * (1.0 - MARGIN) {
        Some(format!("it needs {:.0}% fewer", MARGIN * 100.0))
    } else if current - new <= STANDARD_ERRORS * standard_error {
        Some("the difference could be chance".into())
    } else if error > CALIBRATED.max(current_error) {
        Some("its fits are less true".into())
    } else if shifts.fold(0.0, f64::max) > PERSONAL_SHIFT {
        Some("personal words move its fits".into())
    } else {
        None
    };
    let figures = format!(
        "on {decisions} unseen decisions it put {:.1}% of pairs in the wrong order, against {:.1}% now, with a \
         calibration error of {error:.3}, against {current_error:.3}",
        new * 100.0,
        current * 100.0
    );
    match fault {
        Some(fault) => Trial::refused(format!("{figures}; {fault}")),
        None => Trial { passed: Some(model), account: figures },
    }
}

/// The share of pairs within a role that each model gets wrong. A role weighs as much as its rarer kind of decision.
#[derive(Debug, Default)]
struct Order {
    decisions: usize,
    current: f64,
    new: f64,
    /// Of the difference, by DeLong's method: pairs that share a decision are not independent.
    standard_error: f64,
}

impl Order {
    fn of(roles: &[Vec<Case>]) -> Self {
        let (mut order, mut weights, mut variance) = (Self::default(), 0.0, 0.0);
        for cases in roles {
            let (stars, rejections): (Vec<Case>, Vec<Case>) = cases.iter().partition(|case| case.wanted);
            let weight = stars.len().min(rejections.len()) as f64;
            if weight == 0.0 {
                continue;
            }
            for (side, others) in [(&stars, &rejections), (&rejections, &stars)] {
                let (current, new) = (wrong(side, others, |it| it.current), wrong(side, others, |it| it.new));
                // Either side's mean is the share of all pairs.
                order.current += weight * mean(&current) / 2.0;
                order.new += weight * mean(&new) / 2.0;
                let gains: Vec<f64> = current.iter().zip(&new).map(|(current, new)| current - new).collect();
                let gain = mean(&gains);
                let squares: f64 = gains.iter().map(|each| (each - gain).powi(2)).sum();
                variance += weight * weight * squares / (side.len() * (side.len() - 1).max(1)) as f64;
            }
            order.decisions += cases.len();
            weights += weight;
        }
        let (current, new) = (order.current / weights, order.new / weights);
        Self { current, new, standard_error: variance.sqrt() / weights, ..order }
    }
}

/// For each of `side`, the share of `others` on the wrong side of it. A tie is half wrong.
fn wrong(side: &[Case], others: &[Case], fit: fn(&Case) -> Fit) -> Vec<f64> {
    let mut sorted: Vec<f32> = others.iter().map(|other| fit(other).get()).collect();
    sorted.sort_by(f32::total_cmp);
    let share = |case: &Case| {
        let own = fit(case).get();
        let below =
            sorted.partition_point(|&other| other < own) + sorted.partition_point(|&other| other <= own);
        let below = below as f64 / (2 * sorted.len()) as f64;
        if case.wanted { 1.0 - below } else { below }
    };
    side.iter().map(share).collect()
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}
