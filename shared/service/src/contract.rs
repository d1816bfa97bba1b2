//! What the use cases rely on of the ports. Each function panics where an implementation differs.

use std::collections::BTreeSet;

use bytes::Bytes;
use futures::future::join_all;

use crate::ports::{
    COMMIT_WRITES, Clock, Drops, Objects, PortError, Record, RecordKey, Records, SystemClock, Write,
};

fn record(partition: &str, sort: &str, version: u64, body: &str) -> Record {
    Record { key: RecordKey { partition: partition.into(), sort: sort.into() }, version, body: body.into() }
}

/// Checks a database. It writes to partitions of its own.
pub async fn records(records: &dyn Records) {
    commits_are_conditional_and_whole(records, &format!("contract é#{}", SystemClock.unique())).await;
    listings_are_ordered_and_complete(records, &format!("contract#{}", SystemClock.unique())).await;
    records.wipe_traces().await.unwrap();
}

async fn commits_are_conditional_and_whole(records: &dyn Records, partition: &str) {
    let put = |sort, version, body| Write::Put(record(partition, sort, version, body));
    let keys = ["b", "absent", "a"].map(|sort| record(partition, sort, 0, "").key);
    records.commit(vec![put("a", 1, "{\"é\":1}"), put("b", 1, "{}")]).await.unwrap();
    let first = [Some(record(partition, "b", 1, "{}")), None, Some(record(partition, "a", 1, "{\"é\":1}"))];
    assert_eq!(records.get_together(&keys).await.unwrap(), first);

    for stale in [put("a", 1, "[]"), put("a", 3, "[]"), put("absent", 2, "[]")] {
        for writes in [vec![stale.clone()], vec![Write::Delete(keys[0].clone()), stale]] {
            assert!(matches!(records.commit(writes).await, Err(PortError::Conflict)));
        }
    }
    assert_eq!(records.get_together(&keys).await.unwrap(), first, "a failed commit wrote something");

    let rivals = join_all(["1", "2", "3", "4"].map(|body| records.commit(vec![put("a", 2, body)]))).await;
    assert_eq!(rivals.iter().filter(|outcome| outcome.is_ok()).count(), 1);
    records.commit(vec![Write::Delete(keys[0].clone()), Write::Delete(keys[1].clone())]).await.unwrap();
    let winner = (rivals.iter().position(Result::is_ok).unwrap() + 1).to_string();
    assert_eq!(records.get_many(&keys).await.unwrap(), [record(partition, "a", 2, &winner)]);
    assert_eq!(records.get_many(&[]).await.unwrap(), []);
}

async fn listings_are_ordered_and_complete(records: &dyn Records, partition: &str) {
    // More than one page of DynamoDB's, by bytes and by keys.
    let body = "x".repeat(10_000);
    let mut all: Vec<Record> =
        (0..130).map(|at| record(partition, &format!("n/{at:03}"), 1, &body)).collect();
    all.extend(["o", "é", "\u{1f600}"].map(|sort| record(partition, sort, 1, "{}")));
    for some in all.chunks(COMMIT_WRITES).rev() {
        records.commit(some.iter().cloned().map(Write::Put).collect()).await.unwrap();
    }
    records.commit(vec![Write::Put(record(&format!("{partition}x"), "n/001", 1, "{}"))]).await.unwrap();
    assert!(records.list(partition, " ", &char::MAX.to_string()).await.unwrap() == all);
    assert!(records.list(partition, "n/002", "n/004").await.unwrap() == all[2..=4]);
    assert!(records.list(partition, "p", "q").await.unwrap().is_empty());

    let keys: Vec<_> = all.iter().map(|record| record.key.clone()).collect();
    let mut many = records.get_many(&keys).await.unwrap();
    many.sort_by(|a, b| a.key.cmp(&b.key));
    assert!(many == all);
}

/// Checks a store of objects. It writes under a folder of its own.
pub async fn objects(objects: &dyn Objects) {
    let folder = format!("contract-{}/", SystemClock.unique());
    let [path, other] = ["rôle 1+1/a&b %20.csv", "rôle 1+10/c"].map(|name| format!("{folder}{name}"));
    assert_eq!(objects.get(&path, None).await.unwrap(), None);
    assert_eq!(objects.get(&path, Some(0..4)).await.unwrap(), None);
    assert_eq!(objects.list(&folder).await.unwrap(), []);

    let old_tag = objects.put(&path, Bytes::from("old")).await.unwrap();
    let tag = objects.put(&path, Bytes::from("0123456789")).await.unwrap();
    objects.put(&other, Bytes::new()).await.unwrap();
    assert_ne!(old_tag, tag);
    for (range, expected) in
        [(None, "0123456789"), (Some(2..5), "234"), (Some(8..100), "89"), (Some(20..30), "")]
    {
        assert_eq!(objects.get(&path, range).await.unwrap().unwrap(), expected);
    }
    let listed = objects.list(&format!("{folder}rôle 1+1/")).await.unwrap();
    assert_eq!(listed.iter().map(|it| (&it.path, &it.tag)).collect::<Vec<_>>(), [(&path, &tag)]);
    let everything: BTreeSet<_> = objects.list("").await.unwrap().into_iter().map(|it| it.path).collect();
    assert!(everything.contains(&path) && everything.contains(&other));

    for path in [&path, &path, &other] {
        objects.delete(path).await.unwrap();
    }
    assert_eq!(objects.get(&path, None).await.unwrap(), None);
    assert_eq!(objects.list(&folder).await.unwrap(), []);
}

/// Checks a place where files are dropped, given the way in which a user drops one.
pub async fn drops(drops: &dyn Drops, put: impl AsyncFn(&str, &[u8])) {
    let path = format!("contract-{}/semaine 1 + été.csv", SystemClock.unique());
    let versions =
        async || drops.list().await.unwrap().into_iter().filter(|it| it.path == path).collect::<Vec<_>>();
    put(&path, b"first").await;
    let [first] = &versions().await[..] else { panic!("one version was dropped") };
    assert_eq!(first.size, 5);
    assert_eq!(drops.read(first).await.unwrap().unwrap(), "first");
    assert_eq!(&versions().await[0], first);

    put(&path, b"the second").await;
    let second = versions().await.into_iter().find(|it| it.version != first.version).expect("a new version");
    assert!(second.at >= first.at);
    // A folder keeps no old versions, but must not pass the new one off as the old.
    assert!(drops.read(first).await.unwrap().is_none_or(|bytes| bytes == "first"));
    for _ in 0..2 {
        drops.delete(first).await.unwrap();
    }
    assert_eq!(drops.read(first).await.unwrap(), None);
    assert_eq!(drops.read(&second).await.unwrap().unwrap(), "the second");
    drops.delete(&second).await.unwrap();
    assert_eq!(versions().await, []);
}
