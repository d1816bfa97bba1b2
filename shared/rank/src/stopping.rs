//! When a review can stop: the hypergeometric test of Callaghan and Müller-Hansen (2020).

use statrs::distribution::{DiscreteCDF, Hypergeometric};

/// The greatest chance of stopping short that is accepted.
const RISK: f64 = 0.05;
/// How many stars the test looks back over. That bounds its cost, and can only make it slower to say stop.
const LOOK_BACK: usize = 64;

/// Whether the decisions so far certify `recall`. `wanted` is each of them in order, among `pool` candidates in all.
pub(crate) fn can_stop(wanted: &[bool], pool: usize, recall: f32) -> bool {
    wanted.last() == Some(&false) && chance_of_missing(wanted, pool, recall) < RISK
}

/// If the recall were not yet reached, the chance that the latest decisions would hold so few stars, had they been
/// drawn at random. They were drawn from the top, so the true chance is less.
fn chance_of_missing(wanted: &[bool], pool: usize, recall: f32) -> f64 {
    let stars = wanted.iter().filter(|&&wanted| wanted).count() as u64;
    // As it was typed: 0.95 as a short float is a little less, and 19 over that is more than 20.
    let recall = (f64::from(recall) * 1e6).round() / 1e6;
    let unfound = ((stars as f64 / recall + 1.0).floor() as u64).saturating_sub(stars);
    let unread = pool.saturating_sub(wanted.len()) as u64;
    if unfound > unread {
        return 0.0;
    }
    // With a given count of stars in it, the longest run is the least likely.
    let runs = wanted.iter().rev().enumerate().filter_map(|(length, &wanted)| wanted.then_some(length));
    let chance = |(found, length): (u64, usize)| {
        let urn = Hypergeometric::new(unread + length as u64, unfound + found, length as u64);
        urn.map_or(1.0, |urn| urn.cdf(found))
    };
    (0..).zip(runs.chain([wanted.len()]).take(LOOK_BACK)).map(chance).fold(1.0, f64::min)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The values are those of `calculate_h0` in buscarpy 0.0.2. A log is runs, each a pattern and its repeats.
    #[test]
    fn the_chance_is_buscarpys() {
        let check = |runs: &[(&str, usize)], pool, recall, expected: f64| {
            let log: String = runs.iter().map(|(pattern, repeats)| pattern.repeat(*repeats)).collect();
            let wanted: Vec<_> = log.chars().map(|decision| decision == '*').collect();
            let chance = chance_of_missing(&wanted, pool, recall);
            assert!((chance - expected).abs() < 1e-8, "{chance} is not {expected}");
            assert_eq!(can_stop(&wanted, pool, recall), expected < 0.05);
        };
        check(&[("*", 19), ("-", 60)], 100, 0.95, 0.064_814_814_8);
        check(&[("*-", 20), ("-", 300)], 500, 0.95, 0.119_966_047_3);
        check(&[("**-", 30), ("-", 80), ("*", 1), ("-", 400)], 1000, 0.95, 0.071_230_847_4);
        check(&[("*", 10), ("-----*--*", 1), ("-", 20)], 200, 0.8, 0.623_413_146_9);
        check(&[("-", 90)], 100, 0.95, 0.1);
        check(&[("*", 40), ("-", 150)], 300, 0.9, 0.012_848_921_5);
        check(&[("*", 30), ("-", 50), ("*--", 1)], 100, 0.9, 0.010_933_474_9);
    }
}
