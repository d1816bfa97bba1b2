//! What Lambda's limits ask of the functions. The emulator enforces none of them, so the tests measure.

use std::fmt::Write;

use reqwest::Method;
use serde_json::{Value, json};

use crate::harness::{ADMIN, Deployment, HTTP, Stack, eventually, list, on_both, text};

/// The most that a function may answer with.
const LAMBDA_BYTES: usize = 6 << 20;

on_both!(a_large_file_is_ranked_whole);

/// Enough distinct headlines for three chunks, of which only the last is a recruiter's.
fn large_file() -> String {
    (0..4_100).fold("id,headline\n".to_owned(), |file, id| file + &format!("{id},Welder {id}\n"))
        + "4100,Recruiter\n"
}

fn a_large_file_is_ranked_whole(shortlist: &dyn Deployment) {
    let ana = shortlist.user("ana");
    ana.make_role("large", "recruiter");
    assert_eq!(ana.upload("large", "large.csv", large_file())["read"], 4_101);
    let page = ana.page("large", "limit=1");
    assert_eq!([&page["total"], &page["candidates"][0]["id"]], [&json!(4_101), &json!("4100")]);
    let totals: Vec<_> = ana.history("large", "ranking").iter().map(|it| it["total"].clone()).collect();
    assert!(totals.iter().all(|total| total == 0 || total == 4_101), "{totals:?}");
}

#[test]
fn a_file_fans_out_in_chunks_and_no_one_appears_until_the_last_is_in() {
    let stack = Stack::borrow();
    let ana = stack.user("ana");
    ana.make_role("fanned", "recruiter");
    ana.page("fanned", "");
    let _by_hand = stack.pause("Embed");
    stack.drop_file("fanned/large.csv", large_file().as_bytes());
    let mut messages = Vec::new();
    eventually("three chunks", || {
        let input = json!({"QueueUrl": stack.name("Tasks"), "MaxNumberOfMessages": 10});
        let mut received = stack.call("sqs", "ReceiveMessage", input);
        for message in received["Messages"].as_array_mut().into_iter().flatten() {
            let handle = json!({"QueueUrl": stack.name("Tasks"), "ReceiptHandle": message["ReceiptHandle"]});
            stack.call("sqs", "DeleteMessage", handle);
            messages.extend(text(&message["Body"]).contains("chunk").then(|| message["Body"].take()));
        }
        (messages.len() == 3).then_some(())
    });

    let deliver = |body: &Value| {
        let mut event = Stack::sample("embed");
        event["Records"].as_array_mut().unwrap().truncate(1);
        event["Records"][0]["body"] = body.clone();
        assert_eq!(stack.invoke("Embed", &event), Ok(json!({"batchItemFailures": []})));
    };
    // Out of order, and one of them twice: three deliveries are not yet three chunks.
    [2, 0, 2].into_iter().for_each(|at| deliver(&messages[at]));
    assert_eq!(ana.get("/roles/fanned/uploads").json()["uploads"][0]["state"], "pending");
    assert_eq!(ana.page("fanned", "")["total"], 0);
    deliver(&messages[1]);
    assert_eq!(ana.page("fanned", "")["total"], 4_101);
}

#[test]
fn no_answer_passes_six_megabytes_and_nothing_is_left_out() {
    let stack = Stack::borrow();
    let ana = stack.user("ana");
    // Quotes grow most when JSON is put inside JSON.
    let (mut file, padding) = ("id,headline\n".to_owned(), "\"\" ".repeat(2_500));
    (0..1_000).for_each(|id| writeln!(file, "{id},\"Recruiter {padding}end\"").unwrap());
    ana.make_role("long", "recruiter");
    assert_eq!(ana.upload("long", "long.csv", file)["state"], "done");
    let page = ana.page("long", "limit=1000");
    assert!(list(&page["candidates"]).len() < 1_000);
    assert_eq!(ana.ranking("long", "").len(), 1_000);

    let payload_bytes = |path: &str, query: &str| {
        let mut event = Stack::sample("query");
        (event["rawPath"], event["rawQueryString"]) = (path.into(), query.into());
        let invoke = format!("/2015-03-31/functions/{}/invocations", stack.name("Query"));
        stack.request("lambda", Method::POST, &invoke).json(&event).send().unwrap().bytes().unwrap().len()
    };
    let fullest_page = payload_bytes("/roles/long/candidates", "limit=1000");
    let fullest_export = payload_bytes("/roles/long/export", "status=all&limit=500");
    assert!([fullest_page, fullest_export].iter().all(|bytes| (2 << 20..LAMBDA_BYTES).contains(bytes)));

    let export = ana.get("/roles/long/export?status=all");
    assert_eq!(export.status, 303);
    let download =
        HTTP.get(export.headers["location"].to_str().unwrap()).send().unwrap().error_for_status().unwrap();
    assert!(download.headers()["content-disposition"].to_str().unwrap().starts_with("attachment"));
    let download = download.text().unwrap();
    assert!(download.len() > LAMBDA_BYTES);
    assert_eq!(download.lines().count(), 1_001);

    let refusal = (0..200).fold("id,headline\n".to_owned(), |file, id| {
        file + &format!("{id},Zymurgist {}\n", "a ".repeat(16_000))
    });
    ana.make_role("longest", "recruiter");
    ana.upload("longest", "longest.csv", refusal);
    assert!(text(&ana.get("/candidates?q=zymurgist").problem(422)["detail"]).contains("6 MB"));

    // So that later tests do not search these bytes.
    for role in ["long", "longest"] {
        stack.user(ADMIN).delete(&format!("/roles/{role}?pool=true")).json();
    }
}
