//! How good an order is. Each function takes the whole list, best first.

/// The mean, over the good candidates, of the precision at their places. 0 if none is good.
pub fn average_precision(good: &[bool]) -> f64 {
    let (found, sum) = places(good)
        .fold((0.0, 0.0), |(found, sum), place| (found + 1.0, sum + (found + 1.0) / place as f64));
    if found > 0.0 { sum / found } else { 0.0 }
}

/// One over the place of the first good candidate. 0 if none is good.
pub fn reciprocal_rank(good: &[bool]) -> f64 {
    places(good).next().map_or(0.0, |place| 1.0 / place as f64)
}

/// The discounted gain of the first `k`, over that of the best order. Gains count as given, as in scikit-learn.
pub fn ndcg(gains: &[f64], k: usize) -> f64 {
    let discounted = |gains: &[f64]| {
        (2..).zip(gains).take(k).map(|(place, gain)| gain / f64::from(place).log2()).sum::<f64>()
    };
    let mut best = gains.to_vec();
    best.sort_by(|a, b| b.total_cmp(a));
    let best = discounted(&best);
    if best > 0.0 { discounted(gains) / best } else { 0.0 }
}

/// How many are read, from the top, until `share` of the good candidates are found.
pub fn reads_to(good: &[bool], share: f64) -> usize {
    // 0.95 * 20 must be 19, whichever way the product rounds.
    let needed = (share * places(good).count() as f64 - 1e-9).ceil() as usize;
    places(good).take(needed).last().unwrap_or(0)
}

/// The expected calibration error of the fits above `floor`: in each tenth of the scale, the gap between the mean
/// fit and the share that is good, weighted by the count.
pub fn calibration_error(outcomes: impl IntoIterator<Item = (f32, bool)>, floor: f32) -> f64 {
    let (mut gaps, mut count) = ([0.0; 10], 0_usize);
    for (fit, good) in outcomes.into_iter().filter(|&(fit, _)| fit > floor) {
        gaps[((fit * 10.0) as usize).min(9)] += f64::from(fit) - f64::from(good);
        count += 1;
    }
    gaps.iter().map(|gap| gap.abs()).sum::<f64>() / count.max(1) as f64
}

/// The places, from 1, of the good candidates.
fn places(good: &[bool]) -> impl Iterator<Item = usize> {
    (1..).zip(good).filter_map(|(place, &good)| good.then_some(place))
}

#[cfg(test)]
mod tests {
    use super::*;

    const GOOD: [bool; 12] = [false, true, true, false, false, true, false, false, false, true, false, false];

    /// Against `average_precision_score`, `ndcg_score` and `calibration_curve`.
    #[test]
    fn the_metrics_are_scikit_learns() {
        let fits = [0.02, 0.06, 0.08, 0.15, 0.33, 0.36, 0.38, 0.72, 0.75, 0.97, 1.0];
        let outcomes = fits.into_iter().zip([1, 0, 0, 1, 0, 0, 1, 1, 0, 1, 1].map(|good| good == 1));
        for (ours, theirs) in [
            (average_precision(&GOOD), 0.516_666_667),
            (ndcg(&GOOD.map(f64::from), 5), 0.441_492_414),
            (ndcg(&GOOD.map(f64::from), 10), 0.693_393_735),
            (ndcg(&[1.0, 3.0, 0.0, 2.0, 0.0, 0.0, 3.0, 1.0], 5), 0.559_458_140),
            (calibration_error(outcomes, 0.05), 0.156),
        ] {
            assert!((ours - theirs).abs() < 1e-6, "{ours} is not {theirs}");
        }
    }

    #[test]
    fn reads_stop_at_the_candidate_who_makes_up_the_share() {
        assert_eq!([0.75, 0.8, 1.0].map(|share| reads_to(&GOOD, share)), [6, 10, 10]);
        assert_eq!((reads_to(&[true; 20], 0.95), reciprocal_rank(&GOOD)), (19, 0.5));
        assert_eq!((reads_to(&[false], 0.8), average_precision(&[false]), ndcg(&[], 5)), (0, 0.0, 0.0));
    }
}
