//! Heavy training: its job, and the life of the models that it promotes.

use std::{
    num::NonZeroUsize,
    sync::{Arc, Mutex},
    time::Duration,
};

use async_trait::async_trait;
use shortlist_domain::DecisionKind::{Reject, Star};
use shortlist_rank::{Device, deep};
use shortlist_service::{
    Error, Occurrence,
    history::{self, Event},
    people,
    ports::{JobState, Jobs, PortError, PortResult},
    roles::{self, Edit},
    training::{self, Outcome, Report, Status, job},
    uploads,
};
use tokio::sync::Notify;

use crate::{bench::Bench, script};

const PEOPLE: usize = 900;
const DECIDED: usize = 700;

/// A taste that takes two words together, which likeness to stars is slow to learn.
fn is_wanted(person: usize) -> bool {
    (person % 6 + person / 6 % 6).is_multiple_of(2)
}

fn headline(person: usize) -> String {
    let (job, field) = (person % 6, person / 6 % 6);
    format!("job{job} field{field} at{} in{}", person / 36 % 5, person / 180)
}

async fn decide(bench: &mut Bench, people: impl Iterator<Item = usize>, taste: impl Fn(usize) -> bool) {
    for person in people {
        bench.wish("ada", person, Some(if taste(person) { Star } else { Reject }), None).await.unwrap();
    }
    bench.intercept();
    bench.schedule_after(0).await;
    bench.settle().await;
}

async fn reviewed(taste: fn(usize) -> bool) -> Bench {
    let mut bench = Bench::new().await;
    bench.upload("all.csv", script::file((0..PEOPLE).map(|person| (person, headline(person))))).await;
    decide(&mut bench, 0..DECIDED, taste).await;
    bench
}

fn options() -> job::Options {
    let deep = deep::Settings {
        hidden: [64, 32],
        epochs: 10,
        pairs: NonZeroUsize::new(2048).unwrap(),
        ..deep::Settings::default()
    };
    job::Options { device: Device::Cpu, deep, watcher: Arc::new(|_, _| ()) }
}

async fn train(bench: &mut Bench) {
    job::run_here(&bench.store, &options()).await.unwrap();
    drop_shared_weights(bench).await;
}

/// One role's log can promote shared weights too, which the tests of its own model are not about.
async fn drop_shared_weights(bench: &mut Bench) {
    bench.settle().await;
    if training::status(&bench.store, None).await.unwrap().promoted_at.is_some() {
        training::go_back(&bench.store, None, "dana").await.unwrap();
        bench.settle().await;
    }
    bench.schedule_after(1).await;
    bench.settle().await;
}

async fn promoted() -> Bench {
    let mut bench = reviewed(is_wanted).await;
    train(&mut bench).await;
    let report = last_report(&bench, false).await;
    assert_eq!(report.outcome, Outcome::Promoted, "{report:?}");
    bench
}

async fn last_report(bench: &Bench, shared: bool) -> Report {
    let lines = history::read(&bench.store, &bench.role, &["training".into()], None, 100).await.unwrap();
    let mut reports = lines.happenings.into_iter().filter_map(|line| match line.event {
        Event::Occurred(Occurrence::Training(report)) => Some(report),
        _ => None,
    });
    reports.find(|report| report.shared == shared).unwrap()
}

async fn status(bench: &Bench) -> Status {
    training::status(&bench.store, Some(&bench.role)).await.unwrap()
}

fn stored_models(bench: &Bench) -> Vec<String> {
    let contents = bench.memory.contents();
    contents.buckets[0].keys().filter(|path| path.starts_with("models/")).cloned().collect()
}

/// Each person's fit, and what the role's own model added to it.
async fn fits(bench: &Bench) -> Vec<(f32, Option<f32>)> {
    let mut fits = vec![(0.0, None); PEOPLE];
    for row in &bench.page().await.rows {
        let person =
            (0..PEOPLE).find(|&person| row.candidate.row.name == Some(script::name(person))).unwrap();
        fits[person] = (row.listed().fit.get(), row.listed().reasons.unwrap().boost);
    }
    fits
}

async fn is_boosted(bench: &Bench) -> bool {
    let page =
        shortlist_service::page::read(&bench.store, &bench.role, &crate::bench::request(1)).await.unwrap();
    page.rows[0].listed().reasons.unwrap().boost.is_some()
}

/// Lets the clock move, so that the history has an order.
async fn wait(minutes: u64) {
    tokio::time::sleep(Duration::from_secs(minutes * 60)).await;
}

#[tokio::test(start_paused = true)]
async fn a_promoted_model_helps_explains_itself_and_can_be_gone_back_from() {
    let mut bench = reviewed(is_wanted).await;
    let (before, ranking) = (fits(&bench).await, bench.ranking().await);
    train(&mut bench).await;
    let after = fits(&bench).await;
    let miss = |fits: &[(f32, _)]| {
        (DECIDED..PEOPLE).map(|at| (fits[at].0 - f32::from(is_wanted(at))).abs()).sum::<f32>()
    };
    assert!(miss(&after) < miss(&before) / 2.0, "{} and then {}", miss(&before), miss(&after));
    for (before, (fit, boost)) in before.iter().zip(&after) {
        assert!((before.0 + boost.unwrap() - fit).abs() < 1e-4, "the reasons do not add up");
    }
    assert!(!status(&bench).await.due);

    wait(1).await;
    training::go_back(&bench.store, Some(&bench.role), "dana").await.unwrap();
    bench.settle().await;
    assert_eq!(bench.ranking().await, ranking);
    assert_eq!(last_report(&bench, false).await.outcome, Outcome::RolledBack);
    assert!(matches!(
        training::go_back(&bench.store, Some(&bench.role), "dana").await,
        Err(Error::Conflict(_))
    ));
    bench.schedule_after(1).await;
    assert_eq!((stored_models(&bench), status(&bench).await.due), (vec![], false));
}

#[tokio::test(start_paused = true)]
async fn later_stars_teach_on_top_and_a_cold_process_ranks_the_same() {
    let mut bench = promoted().await;
    let (person, ranking) =
        ((DECIDED..PEOPLE).find(|&person| !is_wanted(person)).unwrap(), bench.ranking().await);
    let before = fits(&bench).await;
    bench.decide(person, Star).await;
    let (after, alike) = (fits(&bench).await, person + 180);
    assert!(after[alike].0 > before[alike].0 && after[alike].1.is_some());

    bench.store = bench.memory.store();
    bench.decide(person, None).await;
    assert_eq!(bench.ranking().await, ranking);
    assert!(!status(&bench).await.outdated, "it never learned from that star");
}

#[tokio::test(start_paused = true)]
async fn a_model_of_chance_decisions_is_turned_down_and_changes_nothing() {
    let mut bench = reviewed(|person| script::key(person).bucket(2) == 0).await;
    let before = (bench.page().await.revision, bench.ranking().await);
    train(&mut bench).await;
    assert_eq!(last_report(&bench, false).await.outcome, Outcome::TurnedDown);
    assert_eq!((bench.page().await.revision, bench.ranking().await), before);
    assert_eq!((stored_models(&bench), status(&bench).await.due), (vec![], false));
}

#[tokio::test(start_paused = true)]
async fn a_model_that_personal_words_would_move_is_turned_down() {
    let mut bench = reviewed(is_wanted).await;
    bench.model = "all words";
    shortlist_service::embed::adopt(&bench.store, bench.model).await.unwrap();
    bench.settle().await;
    train(&mut bench).await;
    let report = last_report(&bench, false).await;
    assert!(report.outcome == Outcome::TurnedDown && report.detail.contains("personal words"), "{report:?}");
}

#[tokio::test(start_paused = true)]
async fn an_undo_or_a_withdrawal_of_what_it_learned_makes_it_due() {
    let mut bench = promoted().await;
    let first = stored_models(&bench);
    bench.decide(0, None).await;
    assert!(
        matches!(status(&bench).await, Status { outdated: true, due: true, .. }) && is_boosted(&bench).await
    );
    train(&mut bench).await;
    bench.schedule_after(1).await;
    assert!(matches!(status(&bench).await, Status { outdated: false, earlier: 0, promoted_at: Some(_), .. }));
    assert!(!stored_models(&bench).contains(&first[0]));

    let upload = bench.last_upload().await.upload;
    uploads::withdraw(&bench.store, &bench.role, &upload, "ada").await.unwrap();
    bench.settle().await;
    assert!(status(&bench).await.due);
    train(&mut bench).await;
    assert!(matches!(status(&bench).await, Status { promoted_at: None, due: false, .. }));
}

#[tokio::test(start_paused = true)]
async fn an_erasure_is_not_finished_while_a_model_that_learned_from_them_is_kept() {
    let mut bench = promoted().await;
    people::erase(&bench.store, script::key(PEOPLE - 1), "dana").await.unwrap();
    bench.settle().await;
    assert!(is_boosted(&bench).await, "it never learned from that person");

    wait(1).await;
    let erasure = people::erase(&bench.store, script::key(3), "dana").await.unwrap();
    bench.settle().await;
    assert!(people::erasure(&bench.store, erasure.number).await.unwrap().finished_at.is_some());
    assert_eq!((stored_models(&bench), is_boosted(&bench).await), (vec![], false));
    assert_eq!(last_report(&bench, false).await.outcome, Outcome::Retired);
    assert!(status(&bench).await.due);
}

#[tokio::test(start_paused = true)]
async fn what_overtakes_a_training_keeps_its_model_from_going_live() {
    for erases in [true, false] {
        let mut bench = reviewed(is_wanted).await;
        let (began, lock) = (Arc::new(Notify::new()), Arc::new(tokio::sync::Mutex::new(())));
        let (tell, held) = (began.clone(), lock.clone().lock_owned().await);
        let watcher = Arc::new(move |_: Option<&_>, progress| {
            if let job::Progress::Epoch(_) = progress {
                tell.notify_one();
                drop(lock.blocking_lock());
            }
        });
        let act = async {
            let afresh = Edit { afresh: true, ..Edit::default() };
            match erases {
                true => people::erase(&bench.store, script::key(3), "dana").await.map(drop).unwrap(),
                false => roles::patch(&bench.store, &bench.role, &afresh, "ada").await.map(drop).unwrap(),
            }
        };
        let overtake = async {
            began.notified().await;
            // A paused clock does not move by itself while a thread computes.
            let tick = async {
                loop {
                    tokio::time::advance(Duration::from_millis(1)).await
                }
            };
            tokio::select! { () = act => drop(held), () = tick => {} }
        };
        let options = job::Options { watcher, ..options() };
        tokio::join!(job::run_here(&bench.store, &options), overtake).0.unwrap();
        drop_shared_weights(&mut bench).await;
        assert_eq!((status(&bench).await.promoted_at, stored_models(&bench)), (None, vec![]));
    }
}

#[tokio::test(start_paused = true)]
async fn a_fresh_start_a_new_encoder_or_a_lost_object_retires_it() {
    for cause in ["afresh", "encoder", "missing"] {
        let mut bench = promoted().await;
        match cause {
            "afresh" => bench.edit(Edit { afresh: true, ..Edit::default() }).await,
            "encoder" => {
                bench.model = "other words";
                shortlist_service::embed::adopt(&bench.store, bench.model).await.unwrap();
            }
            _ => {
                bench.memory.contents().buckets[0].retain(|path, _| !path.starts_with("models/"));
                assert_eq!(bench.schedule_after(1).await.failures, 0);
            }
        }
        bench.decide(PEOPLE - 1, Star).await;
        assert!(!is_boosted(&bench).await, "{cause}");
        bench.schedule_after(1).await;
        bench.settle().await;
        let report = last_report(&bench, false).await;
        assert!(report.outcome == Outcome::Retired && report.detail.contains(cause), "{report:?}");
        assert_eq!((stored_models(&bench), status(&bench).await.due), (vec![], cause != "afresh"));
    }
}

#[tokio::test(start_paused = true)]
async fn shared_weights_give_a_new_role_a_better_start_until_an_erasure_retires_them() {
    // This organisation never wants whoever matches a role's keywords, which the shipped weights cannot know.
    let taste = |role: usize, person: usize| person % 6 != role % 6 && person / 6 % 6 != role % 5;
    let review = async |bench: &mut Bench, role: usize, decisions: usize| {
        let keywords = vec![format!("job{}", role % 6), format!("field{}", role % 5)];
        let edit = Edit { keywords: Some(keywords), pool: Some("hr".parse().unwrap()), ..Edit::default() };
        bench.role = format!("role{role}").parse().unwrap();
        roles::put(&bench.store, &bench.role, &edit, "ada").await.unwrap();
        bench.settle().await;
        decide(bench, (0..decisions).map(|turn| (role + turn * 7) % 72), |person| taste(role, person)).await;
    };
    let mut bench = Bench::new().await;
    bench.upload("all.csv", script::file((0..72).map(|person| (person, headline(person))))).await;
    for role in 0..25 {
        review(&mut bench, role, 24).await;
    }
    job::run_here(&bench.store, &options()).await.unwrap();
    bench.settle().await;
    let report = last_report(&bench, true).await;
    assert_eq!(report.outcome, Outcome::Promoted, "{report:?}");
    review(&mut bench, 27, 3).await;
    let miss = async |bench: &Bench| -> f32 {
        let fits = fits(bench).await;
        (1..72).map(|person| (fits[person].0 - f32::from(taste(27, person))).abs()).sum()
    };
    let trained = miss(&bench).await;

    wait(1).await;
    people::erase(&bench.store, script::key(0), "dana").await.unwrap();
    bench.settle().await;
    assert!(trained < miss(&bench).await * 0.85, "{trained}, against {}", miss(&bench).await);
    assert_eq!((last_report(&bench, true).await.outcome, stored_models(&bench)), (Outcome::Retired, vec![]));
    let rankings =
        bench.memory.contents().buckets[0].keys().filter(|path| path.starts_with("rankings/")).count();
    assert_eq!(rankings, 27, "each role keeps one ranking, made without those weights");
}

/// Takes jobs and runs none.
#[derive(Default)]
struct Batch {
    jobs: Mutex<Vec<(String, JobState)>>,
    times_out: bool,
}

impl Batch {
    fn names(&self) -> Vec<String> {
        self.jobs.lock().unwrap().iter().map(|(name, _)| name.clone()).collect()
    }

    fn set(&self, state: JobState) {
        self.jobs.lock().unwrap().last_mut().unwrap().1 = state;
    }
}

#[async_trait]
impl Jobs for Batch {
    async fn submit(&self, name: &str) -> PortResult<()> {
        self.jobs.lock().unwrap().push((name.into(), JobState::Active));
        if self.times_out { Err(PortError::Failed("timed out".into())) } else { Ok(()) }
    }

    async fn state(&self, name: &str) -> PortResult<JobState> {
        let jobs = self.jobs.lock().unwrap();
        Ok(jobs.iter().find(|job| job.0 == name).map_or(JobState::Unknown, |job| job.1.clone()))
    }
}

#[tokio::test(start_paused = true)]
async fn one_job_is_submitted_once_enough_has_come_even_if_its_submission_times_out() {
    let (mut bench, batch) = (Bench::new().await, Batch { times_out: true, ..Batch::default() });
    bench.upload("all.csv", script::file((0..PEOPLE).map(|person| (person, headline(person))))).await;
    decide(&mut bench, 0..499, is_wanted).await;
    assert!(!training::dispatch(&bench.store, &batch).await.unwrap());
    decide(&mut bench, 499..500, is_wanted).await;

    let other = bench.memory.store();
    let both = tokio::join!(training::dispatch(&bench.store, &batch), training::dispatch(&other, &batch));
    assert!(matches!(both, (Err(_), Ok(false)) | (Ok(false), Err(_))), "{both:?}");
    wait(7 * 60).await;
    assert!(!training::dispatch(&bench.store, &batch).await.unwrap());
    let [name] = &batch.names()[..] else { panic!("{:?}", batch.names()) };

    let options = options();
    let twice = tokio::join!(job::run(&bench.store, name, &options), job::run(&other, name, &options));
    assert!(matches!(twice, (Ok(true), Ok(false)) | (Ok(false), Ok(true))), "{twice:?}");
    batch.set(JobState::Ended("SUCCEEDED".into()));
    wait(7 * 60).await;
    assert!(!training::dispatch(&bench.store, &batch).await.unwrap());
}

#[tokio::test(start_paused = true)]
async fn a_failed_lost_or_overdue_job_is_told_of_and_the_ranking_carries_on() {
    let (mut bench, batch) = (reviewed(is_wanted).await, Batch::default());
    for (state, told, hours) in
        [(JobState::Ended("out of memory".into()), "out of memory", 1), (JobState::Unknown, "lost", 2)]
    {
        assert!(training::dispatch(&bench.store, &batch).await.unwrap());
        batch.set(state);
        wait(30).await;
        assert!(training::dispatch(&bench.store, &batch).await.unwrap_err().to_string().contains(told));
        assert!(last_report(&bench, true).await.detail.contains(told));
        assert!(
            !job::run(&bench.store, batch.names().last().unwrap(), &options()).await.unwrap(),
            "it ran late"
        );
        wait(hours * 60 - 1).await;
        assert!(!training::dispatch(&bench.store, &batch).await.unwrap());
        wait(2).await;
    }
    assert!(training::dispatch(&bench.store, &batch).await.unwrap());
    wait(13 * 60).await;
    assert!(training::dispatch(&bench.store, &batch).await.unwrap_err().to_string().contains("overdue"));
    let before = bench.page().await.revision;
    bench.decide(PEOPLE - 1, Star).await;
    assert_eq!((bench.page().await.revision, batch.names().len()), (before + 1, 3));
}
