//! Erasing a person.

use shortlist_domain::{DecisionKind::Star, Filter};
use shortlist_service::{
    decide::{self, Wish},
    history, people,
    roles::Edit,
};

use crate::{
    bench::{Bench, JOBS},
    script::{self, file},
};

async fn erase(bench: &Bench, query: &str) -> u64 {
    let (found, _) = people::search(&bench.store, query, 10).await.unwrap();
    people::erase(&bench.store, found[0].candidate.key, "ada").await.unwrap().number
}

#[tokio::test(start_paused = true)]
async fn every_read_hides_them_before_storage_is_purged() {
    let mut bench = Bench::staffed().await;
    bench.decide(0, Star).await;
    let wish = Wish { kind: Some(Star), note: Some(format!("ask {}", script::name(0))), seen: None };
    decide::decide(&bench.store, &bench.role, script::key(1), &wish, "ada").await.unwrap();
    bench.settle().await;
    let number = erase(&bench, &script::name(0)).await;

    let page = bench.page().await;
    let history = history::read(&bench.store, &bench.role, &[], None, 100).await.unwrap().happenings;
    let shown = format!("{page:?}{history:?}");
    assert!(!shown.contains(&script::name(0)) && !shown.contains(&script::key(0).to_string()), "{shown}");
    assert_eq!(page.total, JOBS.len() - 1);
    assert_eq!(people::search(&bench.store, &script::link(0), 10).await.unwrap().1, 0);
    assert_eq!(people::erasure(&bench.store, number).await.unwrap().finished_at, None);

    bench.settle().await;
    assert!(people::erasure(&bench.store, number).await.unwrap().finished_at.is_some());
    let mut without = Bench::new().await;
    without.upload("week1.csv", file(JOBS.into_iter().enumerate().skip(1))).await;
    without.decide(1, Star).await;
    assert_eq!(bench.ranking().await, without.ranking().await, "their star still teaches");
}

#[tokio::test(start_paused = true)]
async fn they_leave_other_pools_and_files_that_gave_no_candidate_and_do_not_come_back() {
    let mut bench = Bench::new().await;
    let header = "id,Name,Email,Profile URL,Headline,Location\n";
    let link = "https://profiles.example.com/in/quill";
    let rows = [
        (
            "hr/full.csv",
            format!("{header}1,Ada Quill,aq@example.com,{link},HR Lead,Oslo\n2,Bo Stay,,,Chef,Rome\n"),
        ),
        ("other/Quill_Ada.csv", format!("{header}1,A. Quill,AQ@example.com,,People Partner,\n")),
        ("other/look-alike.csv", format!("{header}7,Ada Quill,,,HR Lead,Oslo\n")),
        ("other/skipped.csv", format!("{header}1,Ada Quill,,,,\n2,Cy Stay,,,Nurse,\n")),
        ("other/refused.csv", "First Name,Last Name,Phone\nAda,Quill,555-0100\n".into()),
    ];
    rows.iter().for_each(|(path, text)| _ = bench.memory.drop_file(path, text.clone()));
    bench.settle().await;
    let exclude_values = [("Email".into(), vec!["aq@example.com".into(), "boss@example.com".into()])].into();
    bench
        .edit(Edit { filter: Some(Filter { exclude_values, ..Filter::default() }), ..Edit::default() })
        .await;
    erase(&bench, "aq@example.com").await;
    bench.settle().await;
    let traces =
        |bench: &Bench| ["Quill", "quill", "aq@", "AQ@", "People Partner"].map(|it| bench.memory.find(it));
    assert_eq!(traces(&bench), [const { None }; 5]);
    assert!(bench.memory.find("boss@example.com").is_some());
    assert_eq!(people::search(&bench.store, "stay", 10).await.unwrap().1, 2);

    let again = format!(
        "{header}9,Ada Quill,,,HR Lead,Oslo\n8,,aq@example.com,,CEO,\n7,,,{link}/,CFO,\n6,Di New,,,Cook,\n"
    );
    assert_eq!(bench.upload("again.csv", again).await.erased, 3);
    assert_eq!((bench.page().await.total, traces(&bench)), (2, [const { None }; 5]));
}

#[tokio::test(start_paused = true)]
async fn a_namesake_with_another_link_stays() {
    let mut bench = Bench::new().await;
    let row = |person| format!("Ada Quill,{},HR Lead\n", script::link(person));
    bench.upload("a.csv", format!("Name,Profile URL,Headline\n{}{}", row(0), row(1))).await;
    people::erase(&bench.store, script::key(0), "ada").await.unwrap();
    bench.settle().await;
    assert_eq!(
        bench.page().await.rows.iter().map(|row| row.candidate.key).collect::<Vec<_>>(),
        [script::key(1)]
    );
}
