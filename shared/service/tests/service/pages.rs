//! Reading a ranking.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use shortlist_domain::{
    DecisionKind::{Reject, Star},
    Status,
};
use shortlist_service::{Error, Narrowing, page};

use crate::bench::{Bench, JOBS, crowd, request};

#[tokio::test(start_paused = true)]
async fn pages_of_any_size_and_narrowing_are_one_revision_whole() {
    let mut bench = Bench::new().await;
    bench.upload("crowd.csv", crowd(700)).await;
    let mut random = ChaCha8Rng::seed_from_u64(1);
    for round in 0..20 {
        let statuses: Vec<Status> = Status::ALL.into_iter().filter(|_| random.random()).collect();
        let word = random.random_bool(0.5).then(|| JOBS[round % JOBS.len()]);
        let mut narrowing = Narrowing { statuses: statuses.clone(), ..Narrowing::default() };
        narrowing.filter.require.extend(word.map(String::from));
        let whole = bench.page().await;
        let wanted = whole.rows.iter().map(|row| row.listed()).filter(|row| {
            (statuses.is_empty() || statuses.contains(&row.status))
                && word.is_none_or(|word| row.candidate.row.headline.contains(word))
        });
        let expected: Vec<_> = wanted.map(|row| (row.rank, row.candidate.key)).collect();

        let (mut next, mut read) =
            (page::Request { narrowing, ..request(random.random_range(20..300)) }, Vec::new());
        loop {
            // Each page comes from a cold process, and the first is followed by a decision.
            let page = page::read(&bench.memory.store(), &bench.role, &next).await.unwrap();
            assert_eq!((page.revision, page.total), (whole.revision, expected.len()));
            read.extend(page.rows.iter().map(|row| (row.listed().rank, row.candidate.key)));
            if next.cursor.is_none() {
                bench.decide(round * 7, [Star, Reject][round % 2]).await;
            }
            next.cursor = page.next;
            if next.cursor.is_none() {
                break;
            }
        }
        assert_eq!(read, expected, "round {round}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_cursor_into_a_ranking_that_is_no_longer_kept_is_gone() {
    let mut bench = Bench::staffed().await;
    let cursor = page::read(&bench.store, &bench.role, &request(2)).await.unwrap().next;
    for kind in [Star, Reject].repeat(5) {
        bench.decide(0, kind).await;
    }
    let old = page::read(&bench.store, &bench.role, &page::Request { cursor, ..request(2) }).await;
    assert!(matches!(old, Err(Error::Gone(_))));
    assert_eq!(
        bench.memory.contents().buckets[0].keys().filter(|path| path.starts_with("rankings/")).count(),
        8
    );
}

#[tokio::test(start_paused = true)]
async fn a_wait_for_a_ranking_that_does_not_come_ends_with_the_one_there_is() {
    let bench = Bench::staffed().await;
    let revision = bench.wish("ada", 0, Some(Star), None).await.unwrap();
    let start = tokio::time::Instant::now();
    let page =
        page::read(&bench.store, &bench.role, &page::Request { after: Some(revision), ..request(5) }).await;
    assert_eq!(start.elapsed().as_secs(), 20);
    assert_eq!(page.map(|page| (page.revision, page.latest_revision)).unwrap(), (revision - 1, revision));
}

#[tokio::test(start_paused = true)]
async fn a_cold_page_reads_a_small_part_of_the_pool() {
    let mut bench = Bench::new().await;
    bench.upload("crowd.csv", crowd(40_000)).await;
    let stored: usize = bench.memory.contents().buckets[0].values().map(|bytes| bytes.len()).sum();
    bench.traffic();
    assert_eq!(page::read(&bench.memory.store(), &bench.role, &request(20)).await.unwrap().rows.len(), 20);
    let read = bench.traffic().object_bytes_read;
    assert!(read * 20 < stored, "{read} of {stored} bytes");
}
