//! Each function, run on its sample in events/. These read the answers that the emulator itself ignores.

use lambda_http::Body;
use serde_json::{Value, json};
use shortlist_service::ports::{Drops, Record, RecordKey, Records, Write};

use crate::harness::{CANDIDATES, Deployment, Stack, eventually, list, order, text};

#[test]
fn ingest_reads_the_version_that_its_event_names_and_reads_it_once() {
    const PATH: &str = "chargée de recrutement/semaine 1 + 2.csv";
    const ROLE: &str = "chargée de recrutement";
    let stack = Stack::borrow();
    let ana = stack.user("ana");
    stack.drop_unnoticed(PATH, CANDIDATES.as_bytes());
    stack.drop_unnoticed(PATH, b"name,headline\nUna Later,Recruiter\n");
    let mut versions =
        stack.runtime.block_on(stack.account.drop_bucket(stack.name("UploadsBucket")).list()).unwrap();
    versions.retain(|file| file.path == PATH);
    let first = versions.iter().find(|file| file.size == CANDIDATES.len() as u64).unwrap();

    let mut event = Stack::sample("ingest");
    stack.invoke("Ingest", &event).expect("a version that is gone is no error");
    stack.invoke("Ingest", &Stack::sample("ingest-test")).expect("nor is S3's trial of the notification");
    ana.get(&format!("/roles/{ROLE}")).problem(404);

    event["Records"][0]["s3"]["object"]["versionId"] = first.version.clone().into();
    stack.invoke("Ingest", &event).unwrap();
    let uploads = ana.await_uploads(ROLE, 1);
    assert_eq!([&uploads[0]["read"], &uploads[0]["at"]], [&json!(20), &json!(first.at)]);
    let ranked = ana.page(ROLE, "");
    stack.invoke("Ingest", &event).unwrap();
    assert_eq!((ana.await_uploads(ROLE, 1), ana.page(ROLE, "")), (uploads, ranked));

    // The schedule knows the first version for the same file, and takes in only the second.
    stack.run_schedule();
    ana.await_uploads(ROLE, 2);
    assert_eq!(ana.page(ROLE, "")["total"], 21);
}

#[test]
fn embed_fails_only_the_message_that_it_cannot_read() {
    let stack = Stack::borrow();
    let ana = stack.user("ana");
    let _by_hand = stack.pause("Embed");
    ana.make_role("recruiter", "recruiter");
    let mut event = Stack::sample("embed");
    event["Records"][0]["body"] = "{\"task\":\"dance\"}".into();
    let failure = json!({"batchItemFailures": [{"itemIdentifier": event["Records"][0]["messageId"]}]});
    assert_eq!(stack.invoke("Embed", &event), Ok(failure));
    // A role is ranked only once its keywords are embedded.
    ana.page("recruiter", "");

    let late = stack.invoke("Embed", &Stack::sample("embed"));
    assert_eq!(late, Ok(json!({"batchItemFailures": []})), "a chunk of no upload is no failure");
}

#[test]
fn retrain_ranks_once_for_a_burst_of_stars_and_a_bad_record_blocks_no_other_role() {
    const ROLE: &str = "talent partner";
    let stack = Stack::borrow();
    let ana = stack.user("ana");
    ana.make_role(ROLE, "recruiter");
    ana.upload(ROLE, "all.csv", CANDIDATES);
    let before = ana.ranking(ROLE, "");
    let _by_hand = stack.pause("Retrain");
    let rankings = ana.history(ROLE, "ranking").len();
    let revisions: Vec<u64> = before[15..].iter().map(|candidate| ana.star(ROLE, candidate)).collect();

    let table = stack.account.table(stack.name("Table"));
    let key = RecordKey { partition: "roles".into(), sort: "payroll".into() };
    let commit = |write| stack.runtime.block_on(table.commit(vec![write])).unwrap();
    commit(Write::Put(Record { key: key.clone(), version: 1, body: "not a role".into() }));
    let event = Stack::sample("retrain");
    let (answer, scheduled) =
        (stack.invoke("Retrain", &event), stack.invoke("Rerank", &Stack::sample("rerank")));
    commit(Write::Delete(key));
    let sequence_number = &event["Records"][0]["dynamodb"]["SequenceNumber"];
    assert_eq!(answer, Ok(json!({"batchItemFailures": [{"itemIdentifier": sequence_number}]})));
    assert_eq!(scheduled.unwrap()["roles_ranked"], 0, "the stream's batch had ranked the sound role");

    let page = ana.get(&format!("/roles/{ROLE}/candidates")).json();
    assert_eq!([&page["revision"], &page["counts"]["starred"]], [revisions[4], 5]);
    assert_eq!(stack.invoke("Retrain", &event), Ok(json!({"batchItemFailures": []})));
    assert_eq!(ana.history(ROLE, "ranking").len(), rankings + 1);
}

#[test]
fn command_and_query_act_as_the_user_of_the_token_and_for_no_one_without() {
    const ROLE: &str = "C%23 developer";
    let stack = Stack::borrow();
    let ben = stack.user("ben");
    assert_eq!(stack.invoke("Command", &Stack::sample("command")).unwrap()["statusCode"], 201);
    assert_eq!(ben.history(ROLE, "created")[0]["by"], "ana");
    ben.upload(ROLE, "all.csv", CANDIDATES);
    let ranking = ben.ranking(ROLE, "");

    let answer = stack.invoke("Query", &Stack::sample("query")).unwrap();
    let body = Body::from_maybe_encoded(true, text(&answer["body"]));
    let page: Value = serde_json::from_slice(&body).unwrap();
    assert_eq!(order(list(&page["candidates"])), order(&ranking[..3]));

    // As a route would send it that had lost its authorizer.
    for (function, sample) in [("Query", "query"), ("Command", "command")] {
        let mut event = Stack::sample(sample);
        event["requestContext"].as_object_mut().unwrap().remove("authorizer");
        assert_eq!(stack.invoke(function, &event).unwrap()["statusCode"], 401);
    }
}

#[test]
fn rerank_reports_its_counts_in_the_embedded_format() {
    let stack = Stack::borrow();
    stack.drop_unnoticed("counted/week1.csv", CANDIDATES.as_bytes());
    assert_eq!(stack.invoke("Rerank", &Stack::sample("rerank")).unwrap()["files_taken_in"], 1);
    let line = eventually("its metrics", || stack.reports("Rerank").pop());
    assert_eq!(line["files_taken_in"], 1);
    assert!(line["_aws"]["Timestamp"].as_u64() > Some(1_700_000_000_000), "it is in milliseconds");
    let [directive] = list(&line["_aws"]["CloudWatchMetrics"]) else { panic!("{line}") };
    assert!(list(&directive["Dimensions"][0]).iter().all(|name| line[text(name)].is_string()));
    assert!(list(&directive["Metrics"]).iter().all(|metric| line[text(&metric["Name"])].is_u64()));
    assert!(list(&directive["Metrics"]).contains(&json!({"Name": "files_taken_in", "Unit": "Count"})));
    stack.user("ana").await_uploads("counted", 1);
}
