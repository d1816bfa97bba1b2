//! Lost events, damage, and a change of model.

use shortlist_domain::{DecisionKind::Star, Status};
use shortlist_service::{
    embed,
    ports::RecordKey,
    react,
    schedule::Summary,
    uploads::{self, State},
};

use crate::{
    bench::{self, Bench, crowd},
    memory::Event,
};

#[tokio::test(start_paused = true)]
async fn with_nothing_to_do_the_schedule_makes_a_few_reads_whatever_is_stored() {
    let mut bench = Bench::staffed().await;
    bench.traffic();
    assert_eq!(bench.schedule_after(5).await, Summary::default());
    let small = bench.traffic();
    for role in ["nurse", "chef", "payroll"] {
        bench.add_role(role).await;
        bench.upload(&format!("{role}.csv"), crowd(role.len())).await;
    }
    bench.traffic();
    assert_eq!(bench.schedule_after(5).await, Summary::default());
    assert_eq!(bench.traffic(), small);
    assert!(small.requests < 20 && small.writes == 0 && small.object_bytes_read == 0, "{small:?}");
}

#[tokio::test(start_paused = true)]
async fn the_schedule_makes_good_lost_events_and_a_damaged_results_bucket() {
    let mut bench = Bench::staffed().await;
    bench.wish("ada", 5, Some(Star), None).await.unwrap();
    bench.memory.drop_file("hr/lost.csv", crowd(8));
    bench.intercept();
    let summary = bench.schedule_after(5).await;
    assert_eq!((summary.roles_ranked, summary.files_taken_in), (1, 1));
    bench.settle().await;
    assert_eq!(bench.page().await.total, 8);

    let sound = bench.memory.contents().buckets[1].clone();
    bench.memory.contents().buckets[1] = [("hr/ranking.csv".into(), "overwritten".into())].into();
    assert_eq!(bench.schedule_after(5).await.results_repaired, 3);
    assert_eq!(bench.memory.contents().buckets[1], sound);
}

#[tokio::test(start_paused = true)]
async fn an_upload_that_never_gets_through_ends_as_refused() {
    let mut bench = Bench::new().await;
    uploads::announce(&bench.store, &*bench.memory, &bench.role, "unsent.csv", [].into(), "ada")
        .await
        .unwrap();
    bench.memory.drop_file("hr/poison.csv", crowd(3));
    for _ in 0..6 {
        bench.schedule_after(21).await;
        bench.intercept();
    }
    let states: Vec<State> =
        uploads::list(&bench.store, &bench.role).await.unwrap().iter().map(|it| it.state).collect();
    assert_eq!(states, [State::Refused; 2]);
    assert!(bench.result("hr/receipts/poison.csv.json").unwrap().contains("failed on it several times"));
}

#[tokio::test(start_paused = true)]
async fn a_bad_record_is_named_and_blocks_no_other_role() {
    for (body, named) in
        [("{\"format\":1,\"data\":7}", "corrupt"), ("{\"format\":99,\"data\":7}", "newer release")]
    {
        let mut bench = Bench::staffed().await;
        let chef = bench.add_role("chef").await;
        let revision = bench.wish("ada", 0, Some(Star), None).await.unwrap();
        let Event::Changed(mut keys) = bench.intercept().remove(0) else { panic!("a star changes its role") };
        keys.insert(0, RecordKey { sort: "chef".into(), ..keys[0].clone() });
        bench.memory.contents().records.get_mut(&keys[0]).unwrap().body = body.into();

        assert_eq!(react::to_changes(&bench.store, &bench.memory.outlets(), &keys).await, keys[..1]);
        assert_eq!(bench.page().await.revision, revision);
        let error = bench::page(&bench.store, &chef).await.unwrap_err().to_string();
        assert!(error.contains("roles/chef") && error.contains(named), "{error}");
    }
}

#[tokio::test(start_paused = true)]
async fn what_is_derived_is_made_again_after_damage() {
    for folder in ["rankings/", "snapshots/"] {
        let mut bench = Bench::staffed().await;
        let before = bench.ranking().await;
        for (_, bytes) in
            bench.memory.contents().buckets[0].iter_mut().filter(|(path, _)| path.starts_with(folder))
        {
            *bytes = bytes.slice(..bytes.len() / 2);
        }
        bench.store = bench.memory.store();
        let error = bench::page(&bench.store, &bench.role).await.unwrap_err().to_string();
        assert!(error.contains(folder) && error.contains("corrupt"), "{error}");
        bench.store = bench.memory.store();
        bench.decide(0, Star).await;
        bench.decide(0, None).await;
        assert_eq!(bench.ranking().await, before);
    }
}

#[tokio::test(start_paused = true)]
async fn a_new_encoder_embeds_old_pools_again_and_keeps_their_decisions() {
    let (mut changed, mut new) = (Bench::staffed().await, Bench::new().await);
    changed.decide(3, Star).await;
    let before = changed.ranking().await;
    for bench in [&mut changed, &mut new] {
        bench.model = "other words";
        embed::adopt(&bench.store, bench.model).await.unwrap();
        bench.settle().await;
    }
    new.upload("week1.csv", crate::script::file(bench::JOBS.into_iter().enumerate())).await;
    new.decide(3, Star).await;
    assert_ne!(changed.ranking().await, before);
    assert_eq!(changed.ranking().await, new.ranking().await);
    assert_eq!(changed.page().await.counts.of(Status::Starred), 1);
    let objects = |bench: &Bench| {
        bench.memory.contents().buckets[0].keys().filter(|it| it.starts_with("uploads/")).count()
    };
    assert_eq!(objects(&changed), objects(&new));
}
