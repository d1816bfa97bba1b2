//! Labels, splits, both learners and the study.

use std::collections::HashSet;

use ndarray::Array2;
use parquet::{
    file::reader::{FileReader, SerializedFileReader},
    record::RowAccessor,
};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use shortlist_domain::{Cells, Column, Pool, PoolBuilder, Row, Sheet, Verdict};
use shortlist_rank::Model;

use super::*;

const JOBS: [&str; 4] = ["nurse", "chef", "pilot", "clerk"];

/// A headline is a job and a number. Its vector points along the job's axis, and a little along another.
fn vector(text: &str) -> Vec<f32> {
    let (job, number) = text.split_once(' ').unwrap_or((text, "0"));
    let (mut vector, number) = (vec![0.0; 11], number.parse::<usize>().unwrap());
    let angle = 0.1 + (number * 37 % 101) as f32 / 200.0;
    vector[JOBS.iter().position(|&known| known == job).unwrap()] = angle.cos();
    vector[4 + number % 7] = angle.sin();
    vector
}

fn headlines(count: usize) -> Vec<String> {
    (0..count).map(|number| format!("{} {number}", JOBS[number % 4])).collect()
}

/// A pool with one column, "Grade".
fn pool(headlines: &[String], cell: impl Fn(usize) -> String) -> Pool {
    let row = |(at, headline): (usize, &String)| Row {
        id: at.to_string(),
        headline: headline.clone(),
        cells: Cells::from_iter([cell(at)]),
        ..Row::default()
    };
    let mut builder = PoolBuilder::default();
    let columns = vec![Column { name: "Grade".into(), field: None, contact: false }];
    builder.add(Sheet { columns, rows: headlines.iter().enumerate().map(row).collect() });
    builder.finish()
}

/// Runs `ask` for the role "nurse".
fn teach<T>(
    headlines: &[String],
    grades: Option<Grades>,
    decided: &[Decided],
    ask: impl FnOnce(&Classroom, &Query) -> T,
) -> T {
    let texts: Vec<&str> = headlines.iter().map(String::as_str).collect();
    let members: Vec<Member> = vec![("tfidf", Box::new(tfidf(Arc::new(Corpus::new(&texts, &[])))))];
    let classroom = Classroom { ensemble: Ensemble::new(&texts, members), model: Model::shipped(), grades };
    asking(&texts, &["nurse"], decided, vector, |query| ask(&classroom, query))
}

/// Grades for the first `labelled` that say what the keywords do not: pilots are best, then chefs.
fn pilots_first(headlines: &[String], labelled: usize) -> Option<Grades> {
    let cell = |at: usize| if at < labelled { ["0", "1", "3", "0"][at % 4].into() } else { String::new() };
    Some(Grades::of_relevance(&pool(headlines, cell), "grade").unwrap())
}

#[test]
fn both_learners_learn_from_three_dozen_labels() {
    let headlines = headlines(120);
    for learner in [Learner::LambdaMart, Learner::DeepRankNet] {
        let learned = teach(&headlines, pilots_first(&headlines, 36), &[], |classroom, query| {
            classroom.lesson(query).learn(learner).unwrap()
        });
        // There are 30 pilots and 30 chefs, and those from number 36 on have no label.
        for (job, places) in [(2, 1..=30), (1, 31..=60)] {
            let right =
                (36 + job..120).step_by(4).filter(|&at| places.contains(&learned.standings.places[at]));
            assert!(right.count() >= 19, "{learner:?} {job} {:?}", learned.standings.places);
        }
        let scores = &learned.standings.scores;
        assert_eq!(learned.wins[2] as usize, scores.iter().filter(|&&other| other < scores[2]).count());
    }
}

#[test]
fn stars_alone_lift_their_kind() {
    let star = |candidate| Decided { candidate, verdict: Verdict { wanted: Some(true), unavailable: false } };
    let learned = teach(&headlines(40), None, &[2, 6, 10, 14, 18, 22].map(star), |classroom, query| {
        let lesson = classroom.lesson(query);
        assert_eq!(*lesson.source(), LabelSource::Decisions { stars: 6, rejections: 0, presumed: 17 });
        lesson.learn(Learner::DeepRankNet).unwrap()
    });
    let mean = |job: usize| (24 + job..40).step_by(4).map(|at| learned.standings.scores[at]).sum::<f32>();
    assert!(mean(2) > mean(1).max(mean(3)));
}

#[test]
fn no_headline_is_in_two_splits_however_often_it_repeats() {
    let repeated = [headlines(30), headlines(30), headlines(10)].concat();
    let splits = teach(&repeated, pilots_first(&repeated, 70), &[], |classroom, query| {
        classroom.lesson(query).splits(Learner::LambdaMart)
    });
    let parts = [splits.training, splits.validation, splits.test].map(|part| part.examples);
    assert_eq!(parts.each_ref().map(Vec::len), [18, 6, 6]);
    assert_eq!(
        HashSet::<_>::from_iter(parts.concat().iter().map(|example| &repeated[example.candidate])).len(),
        30
    );
}

#[test]
fn labels_that_mean_nothing_score_no_better_than_chance() {
    let repeated = [headlines(300), headlines(300)].concat();
    let lead = |seed: u64| {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let drawn: [u8; 300] = std::array::from_fn(|_| random.random_range(0..3));
        let noise = |at: usize| drawn[at % 300].to_string();
        let grades = Grades::of_relevance(&pool(&repeated, noise), "Grade").ok();
        let splits = teach(&repeated, grades, &[], |classroom, query| {
            classroom.lesson(query).splits(Learner::LambdaMart)
        });
        let trial = Trial::run(
            Learner::LambdaMart.defaults(&splits.training.examples),
            &splits.training,
            &splits.validation,
        )
        .unwrap();
        trial.quality(&splits.test)[0].ndcg_at_5 - splits.test.quality_by_chance()[0].ndcg_at_5
    };
    // A leak would lead by 0.5.
    assert!((0..10).map(lead).sum::<f64>().abs() / 10.0 < 0.15);
}

#[test]
fn a_study_tests_both_learners_on_held_out_headlines() {
    let headlines = headlines(60);
    let study = teach(&headlines, pilots_first(&headlines, 60), &[], Study::new);
    let (ranknet, lambdamart) = (study.ranknet.unwrap(), study.lambdamart.unwrap());
    assert_eq!((study.taught, ranknet.learned.epochs.len()), (48, 25));
    assert!((lambdamart.learned.importance.iter().map(|(_, share)| share).sum::<f64>() - 1.0).abs() < 1e-9);
    for held_out in [ranknet.held_out.unwrap(), lambdamart.held_out.unwrap()] {
        assert_eq!(held_out.points.len(), 12);
        assert!(held_out.quality.ndcg_at_5 > 0.95 && held_out.by_chance.ndcg_at_5 < 0.5, "{held_out:?}");
    }
}

#[test]
fn a_study_of_a_tiny_pool_does_what_it_can() {
    let three = teach(&headlines(3), None, &[], Study::new);
    assert!(three.source.imitates() && three.ranknet.is_ok());
    let lambdamart = three.lambdamart.unwrap();
    assert_eq!((lambdamart.learned.standings.places[0], lambdamart.held_out), (1, None));
    assert_eq!(teach(&headlines(1), None, &[], Study::new).lambdamart, Err(Unteachable::NoPairs));
}

#[test]
fn tuning_never_looks_at_the_test_split() {
    let headlines = headlines(60);
    let noisy = |at: usize| (at % 4 + at % 7 / 3).to_string();
    let grades = Grades::of_relevance(&pool(&headlines, noisy), "Grade").ok();
    let mut splits = teach(&headlines, grades, &[], |classroom, query| {
        classroom.lesson(query).splits(Learner::LambdaMart)
    });
    let poor =
        Settings::Trees(TreeSettings { trees: 0, ..TreeSettings::for_examples(&splits.training.examples) });
    let tune = |splits: &Splits| {
        let first = Trial::run(poor, &splits.training, &splits.validation).unwrap();
        splits.tune(Learner::LambdaMart, first, 10, &|| ()).unwrap().settings
    };
    let chosen = tune(&splits);
    splits.test.examples.reverse();
    assert!(chosen != poor && chosen == tune(&splits));
}

#[test]
fn ranks_count_from_the_best_and_cells_are_read_as_people_type_them() {
    let headlines = headlines(5);
    let read = |cells: [&str; 5], read: fn(&Pool, &str) -> Result<Grades, GradesError>| {
        let grades =
            read(&pool(&headlines, |at| cells[at].into()), "grade").map_err(|error| error.to_string())?;
        let texts: Vec<&str> = headlines.iter().map(String::as_str).collect();
        Ok::<_, String>(grades.relevances(&crate::headlines::Headlines::new(&texts)))
    };
    let relevances = read(["7", "", "1", "90", "50"], Grades::of_ranks).unwrap();
    assert_eq!(relevances[..4], [Some(0.5), None, Some(1.0), Some(0.0)]);
    let relevances = read([" 2,5", "n/a", "-1", "0.5", "0"], Grades::of_relevance).unwrap();
    assert_eq!(relevances, [Some(3.5), None, Some(0.0), Some(1.5), Some(1.0)]);
    for cell in ["good", "1,250", "inf"] {
        assert!(read(["1", "2", cell, "", ""], Grades::of_relevance).unwrap_err().contains(cell));
    }
    assert!(read(["1", "1", "", "", ""], Grades::of_ranks).unwrap_err().contains("nothing to learn"));
}

/// Two roles of six rows, with two features.
fn small_table() -> Table {
    let relevances = [0.0, 2.0, 0.0, 1.0, 0.0, 1.0, 1.0, 0.0, 0.0, 2.0, 0.0, 0.0];
    let example = |(candidate, relevance)| Example { role: candidate / 6, candidate, relevance };
    Table {
        names: vec!["first one".into(), "second".into()],
        examples: relevances.into_iter().enumerate().map(example).collect(),
        features: Array2::from_shape_fn((12, 2), |(row, column)| (row * [5, 7][column] % 13) as f32),
    }
}

#[test]
fn lambdamart_gives_the_scores_of_lightgbm() {
    let table = small_table();
    let settings = TreeSettings {
        trees: 3,
        rate: 0.1,
        leaves: 3,
        leaf_rows: 1,
        feature_share: 1.0,
        penalty: 0.0,
        start: 0.0,
    };
    let trees = LambdaMart::train(&table, &settings);
    // From LGBMRanker 4.7 with the same settings, and the relevances as its gains.
    let (scores, importance) = (
        [-0.2833, 0.3916, -0.5066, 0.05, -0.5066, 0.0064, 0.0056, 0.0064, -0.174, 0.3916, -0.2176, -0.2308],
        0.7443,
    );
    let ours = trees.scores(table.features.view());
    assert!(ours.iter().zip(scores).all(|(ours, theirs)| (ours - theirs).abs() < 1e-3), "{ours:?}");
    assert!((trees.importance()[0] - importance).abs() < 1e-3);
}

#[test]
fn parquet_holds_each_row_and_each_pair_within_a_role() {
    let (table, headlines) = (small_table(), headlines(12));
    let texts: Vec<&str> = headlines.iter().map(String::as_str).collect();
    let legend = Legend { roles: &["one".into(), "two".into()], ids: &texts, headlines: &texts };
    let rows = |bytes: Vec<u8>| {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, bytes).unwrap();
        let reader = SerializedFileReader::new(file.reopen().unwrap()).unwrap();
        reader.get_row_iter(None).unwrap().map(Result::unwrap).collect::<Vec<_>>()
    };
    assert_eq!(
        rows(table.to_parquet(legend).unwrap())[9].to_string(),
        r#"{role: "two", id: "chef 9", headline: "chef 9", relevance: 2.0, first_one: 6.0, second: 11.0}"#
    );
    let pairs = rows(table.pairs_to_parquet(legend).unwrap());
    let pairs: HashSet<_> =
        pairs.iter().map(|row| [1, 5].map(|at| row.get_long(at).unwrap() as usize)).collect();
    let is_pair =
        |&[a, b]: &[usize; 2]| a / 6 == b / 6 && table.examples[a].relevance > table.examples[b].relevance;
    assert_eq!(pairs, (0..144).map(|number| [number / 12, number % 12]).filter(is_pair).collect());
}
