use std::num::NonZeroUsize;

use super::*;
use crate::{
    Method, Texts, TrainingError,
    evaluation::evaluate,
    review::{Case, Feedback, Protocol},
    training::{Cpu, Lessons, Schedule, folds},
};

/// A pool in which the kind that is second by its keywords is the one wanted.
fn misleading() -> (People, Vec<usize>) {
    let mut people = People::default();
    people.kind(30, 0.7);
    let good = people.kind(10, 0.55);
    people.strangers(200);
    (people, good)
}

#[test]
fn rejections_shorten_a_review() {
    let ((people, good), role) = (misleading(), role());
    let case = Case {
        keywords: Texts { texts: &[""], readings: &[&role] },
        headlines: vec![""; people.0.len()],
        readings: people.0.iter().collect(),
        good: (0..people.0.len()).map(|place| good.contains(&place)).collect(),
    };
    let reads = |feedback| {
        let protocol = Protocol { feedback, every: NonZeroUsize::MIN };
        evaluate(&[(&case, &Model::shipped() as &dyn Method)], protocol, 0.95, &|| ()).reads_to_95
    };
    assert!(reads(Feedback::None) >= 39.0 && reads(Feedback::Both) < 20.0);
    let share = |case: Case| case.good.iter().filter(|&&good| good).count() as f32 / case.good.len() as f32;
    assert_eq!([0.0, 0.1, 0.5].map(|wanted| share(case.with_share_good(wanted, 0))), [0.0, 0.1, 0.5]);
    assert_eq!(
        Model::train::<Cpu>(&[&case.with_share_good(0.0, 0)], &Default::default()),
        Err(TrainingError::OneKind)
    );
}

#[test]
fn a_log_teaches_the_shared_weights_the_same_each_time() {
    let (people, good) = misleading();
    let readings: Vec<_> = people.0.iter().collect();
    let log: Vec<_> =
        (0..60).map(|turn| turn * 7 % 60).map(|place| decision(place, good.contains(&place))).collect();
    let shipped = Model::shipped();
    let lessons = Lessons::from_log(&shipped, &[role()], &readings, &log);
    let taught = || {
        shipped.taught::<Cpu>(
            &lessons,
            &Schedule { steps: 40, rate: 0.02, ..Default::default() },
            &Default::default(),
        )
    };
    let loss = |model: &Model| -> f32 {
        let rows = lessons.evidence.iter().zip(&lessons.wanted);
        rows.map(|(row, &wanted)| {
            (model.network.log_odds(row) * if wanted { -1.0 } else { 1.0 }).exp().ln_1p()
        })
        .sum()
    };
    assert!(loss(&taught().unwrap()) < 0.7 * loss(&shipped));
    assert_eq!(taught(), taught());
}

#[test]
fn each_role_is_held_out_once() {
    let split = folds(11, 3).unwrap();
    let mut held_out: Vec<_> = split.iter().flat_map(|(_, held_out)| held_out.clone()).collect();
    held_out.sort_unstable();
    assert_eq!(held_out, (0..11).collect::<Vec<_>>());
    assert!(split.iter().all(|(seen, held_out)| seen.iter().all(|role| !held_out.contains(role))));
    assert_eq!(folds(2, 3), Err(TrainingError::Folds { roles: 2, folds: 3 }));
}
