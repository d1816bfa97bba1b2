//! What an earlier release stored opens, whole. `tests/stores/N/` holds a small store of each format N, from `serve`
//! and from the stack, with the answers that it gave. Never change one: a new format adds its own, with
//! `tests/run --ignored record_todays_format`.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use axum::{body::Body, http::Request};
use reqwest::Method;
use serde_json::{Map, Value, json};
use shortlist_api::{Caller, Context};
use shortlist_local::Data;
use shortlist_service::{
    FORMAT, Outlets, Store,
    ports::{Objects, SystemClock},
    schedule::{self, Patience},
};
use tokio::runtime::Runtime;
use tower::ServiceExt;

use crate::harness::{
    ADMIN, CANDIDATES, Deployment, Serve, Stack,
    disk::{copy, files, write},
    eventually, list, root, text,
};

const QUESTIONS: [&str; 7] = [
    "/roles",
    "/roles/hr/uploads",
    "/roles/hr/candidates",
    "/roles/hr/history",
    "/roles/closed/candidates?limit=3",
    "/candidates?q=Okoro",
    "/erasures/1",
];

fn formats() -> impl Iterator<Item = PathBuf> {
    (1..=FORMAT).map(|format| root().join(format!("tests/stores/{format}")))
}

fn read_json(path: &Path) -> Value {
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

/// A later release may add fields, and change none.
#[track_caller]
fn assert_holds(answer: &Value, recorded: &Value, at: &str) {
    match recorded {
        Value::Object(fields) => {
            fields.iter().for_each(|(name, it)| assert_holds(&answer[name], it, &format!("{at}.{name}")))
        }
        Value::Array(items) => {
            assert_eq!(list(answer).len(), items.len(), "{at}");
            list(answer).iter().zip(items).for_each(|(answer, recorded)| assert_holds(answer, recorded, at));
        }
        // Reasons are worked out when they are read, by whichever CPU.
        Value::Number(number) => {
            assert!((answer.as_f64().unwrap() - number.as_f64().unwrap()).abs() < 1e-3, "{at}")
        }
        _ => assert_eq!(answer, recorded, "{at}"),
    }
}

/// Checks the recorded answers, and that the store still ranks: from its own rows, readings and log.
async fn check(context: Context, outlets: Outlets, answers: &Value) {
    let store = context.store.clone();
    let router = shortlist_api::everything(context);
    let call = async |method: &str, path: &str, body: Value| {
        let caller = Caller { name: "ana".into(), admin: false };
        let request =
            Request::builder().method(method).uri(path).extension(caller).body(Body::from(body.to_string()));
        let answer = router.clone().oneshot(request.unwrap()).await.unwrap();
        let (status, bytes) =
            (answer.status(), axum::body::to_bytes(answer.into_body(), usize::MAX).await.unwrap());
        assert!(status.is_success(), "{path}: {bytes:?}");
        serde_json::from_slice::<Value>(&bytes).unwrap()
    };
    for (path, recorded) in answers.as_object().unwrap() {
        assert_holds(&call("GET", path, Value::Null).await, recorded, path);
    }

    let before = &answers["/roles/hr/candidates"];
    let undecided = list(&before["candidates"]).iter().find(|it| it["status"] == "below_cutoff").unwrap();
    let path = format!("/roles/hr/candidates/{}/decision", text(&undecided["key"]));
    let revision = call("PUT", &path, json!({"kind": "star"})).await["revision"].take();
    assert_eq!(schedule::run(&store, &outlets, Patience::Usual).await.unwrap().failures, 0);
    let after = call("GET", "/roles/hr/candidates", Value::Null).await;
    assert_eq!((&after["revision"], &after["total"]), (&revision, &before["total"]));
    assert_eq!(after["counts"]["starred"], before["counts"]["starred"].as_u64().unwrap() + 1);
    assert_eq!(after["counts"]["rejected"], before["counts"]["rejected"]);
}

#[test]
fn a_folder_of_each_format_opens() {
    for format in formats() {
        let folder = tempfile::tempdir().unwrap();
        copy(&format.join("local/store"), &folder.path().join("store"));
        let data = Data::open(folder.path()).unwrap();
        let context = Context { store: data.store.clone(), links: data.drops.clone() };
        let answers = read_json(&format.join("local/answers.json"));
        Runtime::new().unwrap().block_on(check(context, data.outlets(), &answers));
    }
}

#[test]
fn a_table_and_a_bucket_of_each_format_open() {
    let stack = Stack::borrow();
    for (number, format) in formats().enumerate() {
        let name = format!("format-{number}");
        let mut table =
            stack.call("dynamodb", "DescribeTable", json!({"TableName": stack.name("Table")}))["Table"]
                .take();
        let [keys, attributes] = ["KeySchema", "AttributeDefinitions"].map(|part| table[part].take());
        let table = json!({"TableName": name, "KeySchema": keys, "AttributeDefinitions": attributes, "BillingMode": "PAY_PER_REQUEST"});
        stack.call("dynamodb", "CreateTable", table);
        for item in list(&read_json(&format.join("aws/table.json"))) {
            stack.call("dynamodb", "PutItem", json!({"TableName": name, "Item": item}));
        }
        let [data, uploads, results] =
            ["data", "uploads", "results"].map(|bucket| format!("{name}-{bucket}"));
        for bucket in [&data, &uploads, &results] {
            stack
                .request("s3", Method::PUT, &format!("/{bucket}"))
                .send()
                .unwrap()
                .error_for_status()
                .unwrap();
        }
        let account = &stack.account;
        let objects = Arc::new(account.bucket(data.clone()));
        for (path, bytes) in files(&format.join("aws/data")) {
            stack.runtime.block_on(objects.put(path.to_str().unwrap(), bytes.into())).unwrap();
        }
        let store = Store::new(Arc::new(account.table(name)), objects, Arc::new(SystemClock), 1 << 30);
        let outlets = Outlets {
            drops: Arc::new(account.drop_bucket(uploads.clone())),
            results: Arc::new(account.bucket(results)),
            queue: Arc::new(account.queue(stack.name("EmbedFailures"))),
        };
        let context = Context { store, links: Arc::new(account.links(uploads, data)) };
        stack.runtime.block_on(check(context, outlets, &read_json(&format.join("aws/answers.json"))));
    }
}

/// Leaves one of nearly everything that can be stored, and gives the answers to [`QUESTIONS`].
fn fill(deployment: &dyn Deployment) -> String {
    let (ana, admin) = (deployment.user("ana"), deployment.user(ADMIN));
    ana.make_role("hr", "aspiring human resources");
    ana.upload("hr", "all.csv", CANDIDATES);
    ana.upload("hr", "refused.csv", "Email,Phone\n");
    let mistake = ana.upload("hr", "mistake.csv", "name,headline\nWren Alder,Beekeeper\n");
    ana.delete(&format!("/roles/hr/uploads/{}", text(&mistake["upload"]))).json();
    ana.call(
        "PUT",
        "/roles/closed",
        json!({"keywords": ["engineer"], "pool": "hr", "filter": {"min_connections": 50}}),
    )
    .json();
    ana.call("PATCH", "/roles/closed", json!({"closed": true})).json();

    let ranking = ana.ranking("hr", "");
    for (at, kind) in [(1, "star"), (2, "reject"), (3, "unavailable"), (4, "star"), (19, "star")] {
        ana.decide("hr", &ranking[at], json!({"kind": kind, "note": "after a call"})).json();
    }
    ana.delete(&format!("/roles/hr/candidates/{}/decision", text(&ranking[4]["key"]))).json();
    ana.call("PUT", &format!("/candidates/{}/do-not-contact", text(&ranking[5]["key"])), json!({})).json();
    ana.get("/roles/hr/impact?column=location").json();
    ana.get("/roles/hr/export").bytes();
    admin.delete(&format!("/candidates/{}", text(&ranking[19]["key"]))).json();
    eventually("the erasure", || (admin.get("/erasures/1").json()["state"] == "done").then_some(()));
    ["hr", "closed"].iter().for_each(|role| _ = ana.page(role, ""));
    let answers: Map<_, _> = QUESTIONS.iter().map(|&path| (path.into(), ana.get(path).json())).collect();
    serde_json::to_string(&answers).unwrap()
}

#[test]
#[ignore = "it writes to the repository, once for each new format"]
fn record_todays_format() {
    let folder = formats().last().unwrap();
    assert!(!folder.exists(), "format {FORMAT} is recorded already");
    let serve = Serve::start();
    write(&folder.join("local/answers.json"), fill(&serve));
    serve.kill();
    let lasting = |path: &Path| !["lock", "records.sqlite-shm"].iter().any(|name| path.ends_with(name));
    for (path, bytes) in files(&serve.path("data/store")).filter(|(path, _)| lasting(path)) {
        write(&folder.join("local/store").join(path), bytes);
    }

    let stack = Stack::borrow();
    write(&folder.join("aws/answers.json"), fill(&stack));
    eventually("the functions to rest", || stack.is_idle().then_some(()));
    let mut items = Vec::new();
    for (name, bytes) in stack.stored() {
        match name.split_once('/').unwrap() {
            ("Table", _) => items.push(String::from_utf8(bytes).unwrap()),
            ("DataBucket", path) => write(&folder.join("aws/data").join(path), bytes),
            _ => {}
        }
    }
    write(&folder.join("aws/table.json"), format!("[\n{}\n]\n", items.join(",\n")));
}
