use super::*;
use crate::Learner;

/// Three kinds that match the role about as well, among strangers.
fn three_kinds() -> (People, [Vec<usize>; 3]) {
    let mut people = People::default();
    let kinds = [0.55, 0.55, 0.6].map(|likeness| people.kind(14, likeness));
    people.strangers(1500);
    (people, kinds)
}

#[test]
fn one_star_alone_lifts_similar_people_past_others() {
    let (people, [starred, _, other]) = three_kinds();
    let (before, after) = (people.fits(&[]), people.fits(&decisions(&starred[..1], true)));
    assert!(mean(&before, &starred) < mean(&before, &other));
    assert!(mean(&after, &starred[1..]) > mean(&after, &other).max(mean(&before, &starred)) + 0.1);
}

#[test]
fn a_rejection_lowers_similar_people() {
    let (people, [other, _, rejected]) = three_kinds();
    let after = people.fits(&decisions(&rejected[..1], false));
    assert!(mean(&after, &rejected[1..]) < mean(&after, &other).min(mean(&people.fits(&[]), &rejected)));
}

#[test]
fn stars_on_two_kinds_lift_both() {
    let (people, [first, second, other]) = three_kinds();
    let before = people.fits(&[]);
    for (of_first, of_second) in [(1, 1), (3, 3), (6, 1)] {
        let after = people.fits(&decisions(&[&first[..of_first], &second[..of_second]].concat(), true));
        for kind in [&first[6..], &second[6..]] {
            assert!(
                mean(&after, kind) > mean(&before, kind).max(mean(&after, &other)),
                "{of_first} and {of_second}"
            );
        }
    }
}

#[test]
fn one_wrong_star_among_ten_does_little_harm() {
    let (mut people, [good, ..]) = three_kinds();
    let wrong = people.kind(14, 0.05);
    let right = people.fits(&decisions(&good[..9], true));
    let misled = people.fits(&decisions(&[&good[..9], &wrong[..1]].concat(), true));
    assert!((mean(&right, &good[9..]) - mean(&misled, &good[9..])).abs() < 0.05);
    let best_wrong = wrong[1..].iter().map(|&place| misled[place]).fold(0.0, f32::max);
    assert!(best_wrong < 0.5 && good[9..].iter().all(|&place| misled[place] > best_wrong), "{best_wrong}");
}

#[test]
fn a_long_log_is_kept_small_and_overrules_the_keywords() {
    let mut people = People::default();
    let kinds: Vec<_> = (0..12).map(|kind| people.kind(150, [0.3, 0.8][kind % 2])).collect();
    let decided: Vec<_> = (0..140)
        .flat_map(|turn| {
            kinds.iter().enumerate().map(move |(kind, places)| decision(places[turn], kind % 2 == 0))
        })
        .collect();
    let (fits, learner) = (people.fits(&decided), people.rank(&decided, 0.95).learner);
    for (kind, places) in kinds.iter().enumerate() {
        let fit = mean(&fits, &places[140..]);
        assert!(if kind % 2 == 0 { fit > 0.7 } else { fit < 0.3 }, "kind {kind} has {fit}");
    }
    // As JSON, each byte of a vector takes about four.
    assert!(serde_json::to_vec(&learner).unwrap().len() < 4 * 25_000);
}

#[test]
fn reasons_come_from_the_stored_learner_alone() {
    let (people, [starred, rejected, _]) = three_kinds();
    let decided = [decision(starred[0], true), decision(rejected[0], false)];
    let stored = serde_json::to_string(&people.rank(&decided, 0.95).learner).unwrap();
    let learner: Learner = serde_json::from_str(&stored).unwrap();
    for (kind, wanted) in [(starred, true), (rejected, false)] {
        let (reading, fit) = (&people.0[kind[1]], people.fits(&decided)[kind[1]]);
        let reasons = learner.explain(reading);
        assert_eq!((learner.fit(reading).get(), reasons.prior.get()), (fit, people.fits(&[])[kind[1]]));
        let largest = reasons.influences[0];
        assert_eq!(
            (largest.candidate as usize, largest.wanted, largest.shift > 0.0),
            (kind[0], wanted, wanted)
        );
    }
}

#[test]
fn a_lone_star_accounts_for_the_whole_change() {
    let (people, [starred, ..]) = three_kinds();
    let learner = people.rank(&decisions(&starred[..1], true), 0.95).learner;
    let (reasons, fit) = (learner.explain(&people.0[starred[1]]), learner.fit(&people.0[starred[1]]));
    assert!((reasons.prior.get() + reasons.influences[0].shift - fit.get()).abs() < 1e-6);
}

#[test]
fn the_number_of_threads_changes_nothing() {
    let (mut people, [starred, rejected, _]) = three_kinds();
    let strangers = people.strangers(4000);
    let decided =
        [decisions(&starred, true), decisions(&[&rejected, &strangers[..400]].concat(), false)].concat();
    let on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| people.rank(&decided, 0.95))
    };
    let (one, four) = (on(1), on(4));
    assert!(one.ranking == four.ranking && one.learner == four.learner);
}
