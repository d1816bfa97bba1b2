use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::*;

/// Decisions that follow from two hidden halves. The current model knows the first; `new` makes its fit of both.
fn cases(count: usize, seed: u64, new: impl Fn(f32, f32) -> f32) -> Vec<Case> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let case = |_| {
        let [first, second, luck]: [f32; 3] = random.random();
        let (current, new) = ((first / 2.0 + 0.25).into(), new(first, second).into());
        Case { wanted: luck < (first + second) / 2.0, current, new }
    };
    (0..count).map(case).collect()
}

fn truth(first: f32, second: f32) -> f32 {
    (first + second) / 2.0
}

#[track_caller]
fn check(roles: &[Vec<Case>], probes: &[Vec<Fit>], fault: Option<&str>) {
    let Trial { passed, account } = judge((), roles, probes);
    assert_eq!(passed.is_some(), fault.is_none(), "{account}");
    assert!(account.contains(fault.unwrap_or_default()), "{account}");
}

#[test]
fn a_model_that_knows_more_passes() {
    check(&[cases(4000, 0, truth)], &[vec![0.3.into(); 3], vec![0.9.into(); 3]], None);
}

#[test]
fn each_fault_is_named() {
    check(&[cases(99, 0, truth)], &[], Some("too few"));
    check(&[cases(4000, 0, |first, second| first / 2.0 + 0.24 + second / 50.0)], &[], Some("10% fewer"));
    check(&[cases(4000, 0, |first, second| truth(first, second) / 2.0)], &[], Some("less true"));
    check(&[cases(4000, 0, truth)], &[vec![0.3.into(), 0.3.into(), 0.31.into()]], Some("personal words"));
}

#[test]
fn stars_and_rejections_of_different_roles_make_no_pairs() {
    let (stars, rejections) = cases(4000, 0, truth).into_iter().partition(|case| case.wanted);
    check(&[stars, rejections], &[], Some("too few"));
}

#[test]
fn a_model_that_is_only_different_seldom_passes() {
    let rival = |seed| judge((), &[cases(100, seed, |_, second| second / 2.0 + 0.25)], &[]);
    let trials: Vec<_> = (0..400).map(rival).collect();
    let lucky = trials.iter().filter(|trial| trial.account.contains("chance")).count();
    let passed = trials.iter().filter(|trial| trial.passed.is_some()).count();
    assert!(lucky > 40 && passed <= 12, "{lucky} met the margin alone, and {passed} passed");
}

#[test]
fn the_order_is_that_of_counting_every_pair() {
    let cases = cases(300, 1, |first, second| (truth(first, second) * 8.0).round() / 8.0);
    let pairs =
        cases.iter().flat_map(|a| cases.iter().map(move |b| (a, b))).filter(|(a, b)| a.wanted && !b.wanted);
    let wrong: Vec<f64> =
        pairs.map(|(a, b)| f64::from(a.new < b.new) + f64::from(a.new == b.new) / 2.0).collect();
    assert!((Order::of(&[cases]).new - mean(&wrong)).abs() < 1e-9);
}
