//! Plays a script against the real use cases under faults, and compares the end with that of a faultless run.
//!
//! `SEEDS=0..100000` runs other seeds than the usual few hundred.

use std::{collections::BTreeSet, ops::Range, time::Duration};

use shortlist_domain::{Fit, Status};
use shortlist_service::{
    Act, Error, Name, Store,
    decide::{self, Wish},
    history::{self, Event},
    people,
    roles::{self, Edit},
    schedule::Summary,
    uploads,
};
use tokio::time::sleep;

use crate::{
    bench,
    cloud::{Cloud, SCHEDULE_EVERY},
    memory::{Memory, Traffic},
    script::{self, POOLS, ROLES, Script, Step},
};

/// How many seeds play one script, each under other faults.
const SEEDS_PER_SCRIPT: u64 = 10;

/// What one role ends as: its ranking, and what its log says was done.
#[derive(Debug, PartialEq)]
struct End {
    ranking: Vec<(Option<String>, String, Fit, Status)>,
    acts: Vec<String>,
}

fn role(role: usize) -> Name {
    ROLES[role].0.parse().unwrap()
}

/// Sends a request until it is acknowledged, as a user would.
async fn insist<T>(cloud: &Cloud, request: impl AsyncFn(&Store) -> Result<T, Error>) -> Result<T, String> {
    let mut last = None;
    for attempt in 0..100u64 {
        match cloud.invoke(async |store| request(&store).await).await {
            Some(Ok(answer)) => return Ok(answer),
            Some(Err(error @ (Error::Port(_) | Error::NotFound(_) | Error::Missing(_)))) => {
                last = Some(error)
            }
            Some(Err(error)) => return Err(format!("a request was answered: {error}")),
            None => {}
        }
        sleep(Duration::from_secs(1 << attempt.min(8))).await;
    }
    Err(format!("a request never went through: {last:?}"))
}

async fn take(cloud: &Cloud, step: &Step) -> Result<(), String> {
    match step.clone() {
        Step::Drop { pool, name, text } => {
            _ = cloud.memory.drop_file(&format!("{}/{name}", POOLS[pool]), text)
        }
        Step::Withdraw { pool, name } => {
            let role = role(ROLES.iter().position(|role| role.1 == pool).unwrap());
            insist(cloud, async |store| {
                let upload =
                    uploads::list(store, &role).await?.into_iter().find(|upload| upload.name == name);
                uploads::withdraw(store, &role, &upload.map(|it| it.upload).unwrap_or_default(), "ada").await
            })
            .await?;
        }
        Step::Decide { role: at, person, kind, note } => {
            let seen = Some(insist(cloud, async |store| roles::get(store, &role(at)).await).await?.revision);
            let wish = Wish { kind, note, seen };
            insist(cloud, async |store| {
                decide::decide(store, &role(at), script::key(person), &wish, "ada").await
            })
            .await?;
        }
        Step::Edit { role: at, keywords, afresh } => {
            let edit = Edit { keywords: Some(vec![keywords]), afresh, ..Edit::default() };
            insist(cloud, async |store| roles::patch(store, &role(at), &edit, "ada").await).await?;
        }
        Step::DoNotContact { person } => {
            insist(cloud, async |store| {
                people::set_do_not_contact(store, script::key(person), true, "ada").await
            })
            .await?;
        }
        Step::Erase { person } => {
            _ = insist(cloud, async |store| people::erase(store, script::key(person), "ada").await).await?;
        }
    }
    Ok(())
}

async fn end_of(cloud: &Cloud, at: usize) -> Result<End, String> {
    let page = insist(cloud, async |store| bench::page(store, &role(at)).await).await?;
    let history =
        insist(cloud, async |store| history::read(store, &role(at), &[], None, 1_000).await).await?;
    if page.revision != history.revision {
        return Err(format!("{} is ranked at {} and not at {}", role(at), page.revision, history.revision));
    }
    let ranking = page.rows.iter().map(|row| row.listed());
    let ranking = ranking
        .map(|it| (it.candidate.row.name.clone(), it.candidate.row.headline.clone(), it.fit, it.status));
    let acts = history.happenings.iter().filter_map(|happening| match &happening.event {
        Event::Act(Act::Undone { key, .. }, _) => Some(format!("undo {key}")),
        Event::Act(act @ (Act::Decided { .. } | Act::Erased), _) => Some(format!("{act:?}")),
        _ => None,
    });
    Ok(End { ranking: ranking.collect(), acts: acts.collect() })
}

async fn play(script: &Script, cloud: &Cloud) -> Result<Vec<End>, String> {
    for (at, (name, pool)) in ROLES.into_iter().enumerate() {
        let edit =
            Edit { keywords: Some(vec![name.into()]), pool: POOLS[pool].parse().ok(), ..Edit::default() };
        insist(cloud, async |store| roles::put(store, &role(at), &edit, "ada").await).await?;
    }
    let mut erased = BTreeSet::new();
    for step in &script.steps {
        take(cloud, step).await?;
        if let Step::Erase { person } = step {
            erased.insert(Some(script::name(*person)));
        }
        let at = cloud.memory.draw(ROLES.len() as u64) as usize;
        let page = insist(cloud, async |store| bench::page(store, &role(at)).await).await?;
        if page.rows.iter().any(|row| erased.contains(&row.candidate.row.name)) {
            return Err(format!("someone erased is shown after {step:?}"));
        }
        sleep(Duration::from_millis(1 + cloud.memory.draw(600))).await;
    }

    // Long enough for late events, a stalled upload, and the sweep after an erasure that waited for it.
    let was_faultless = std::mem::take(&mut cloud.memory.contents().fault_rate) == 0.0;
    sleep(SCHEDULE_EVERY * if was_faultless { 0 } else { 13 } + SCHEDULE_EVERY / 2).await;
    let summary = cloud.schedule().await.expect("nothing stops it").map_err(|error| error.to_string())?;
    if summary != Summary::default() {
        return Err(format!("the schedule still finds work: {summary:?}"));
    }
    let mut ends = Vec::new();
    for at in 0..ROLES.len() {
        ends.push(end_of(cloud, at).await?);
    }
    check(script, &cloud.memory, &ends).map(|()| ends)
}

fn check(script: &Script, memory: &Memory, ends: &[End]) -> Result<(), String> {
    for ((name, pool), end) in ROLES.into_iter().zip(ends) {
        let mut ranked: Vec<_> = end.ranking.iter().filter_map(|row| row.0.clone()).collect();
        ranked.sort();
        if !ranked.iter().cloned().eq(script.people(pool).into_iter().map(script::name)) {
            return Err(format!("{name} ranks {ranked:?} and not {:?}", script.people(pool)));
        }
    }
    if let Some(revisions) = memory.contents().published.values().find(|revisions| !revisions.is_sorted()) {
        return Err(format!("a ranking went backwards: {revisions:?}"));
    }
    let traces =
        |&it: &usize| [script::name(it), script::link(it), script::key(it).to_string(), format!("of{it}x")];
    match script.erased.iter().flat_map(traces).find_map(|trace| Some((memory.find(&trace)?, trace))) {
        Some((place, trace)) => Err(format!("{trace} was erased, and is in {place}")),
        None => Ok(()),
    }
}

fn run(script: &Script, seed: u64, fault_rate: f64, careless: bool) -> (Result<Vec<End>, String>, Traffic) {
    let runtime =
        tokio::runtime::Builder::new_current_thread().enable_time().start_paused(true).build().unwrap();
    runtime.block_on(async {
        let (memory, events) = Memory::new(seed);
        memory.contents().fault_rate = fault_rate;
        memory.contents().careless = careless;
        let cloud = Cloud::new(memory.clone());
        let ends = tokio::select! {
            biased;
            ends = play(script, &cloud) => ends,
            () = cloud.clone().run(events) => unreachable!("the cloud does not stop"),
        };
        let traffic = memory.contents().traffic;
        (ends, traffic)
    })
}

/// What went wrong under each of `seeds` that did.
fn failures(seeds: Range<u64>, careless: bool) -> impl Iterator<Item = String> {
    let mut reference = None;
    seeds.filter_map(move |seed| {
        let number = seed / SEEDS_PER_SCRIPT;
        let script = Script::new(number);
        reference.take_if(|(of, _)| *of != number);
        let (_, expected) = reference.get_or_insert_with(|| (number, run(&script, 0, 0.0, false).0));
        let fault = match (&*expected, run(&script, seed, [0.01, 0.03, 0.08][seed as usize % 3], careless).0)
        {
            (Err(fault), _) => format!("with no faults, {fault}"),
            (_, Err(fault)) => fault,
            (Ok(expected), Ok(ends)) if ends == *expected => return None,
            (Ok(expected), Ok(ends)) => format!("it ends as\n{ends:?}\nand not as\n{expected:?}"),
        };
        Some(format!("seed {seed}: {fault}"))
    })
}

#[test]
fn faults_change_nothing_once_the_schedule_has_run() {
    let given = std::env::var("SEEDS").unwrap_or_else(|_| "0..300".into());
    let (first, end) = given.split_once("..").expect("SEEDS is FIRST..END");
    let failures: Vec<String> =
        failures(first.parse().unwrap()..end.parse().unwrap(), false).take(5).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}

#[test]
fn storage_that_loses_updates_is_caught() {
    assert!(failures(0..300, true).next().is_some());
}
