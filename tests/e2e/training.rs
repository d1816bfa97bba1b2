//! Heavy training: as a batch job on the stack, and as a command on a laptop.

use std::process::Command;

use serde_json::Value;

use crate::harness::{ADMIN, Deployment, HTTP, Serve, Stack, User, binary, list, order, root, text};

const FIELDS: [&str; 2] = [
    "Marketing Advertising Brand Sales Retail Media Content Events Publishing Fashion Tourism Music Sports Film",
    "Chemical Mining Railway Pipeline Welding Turbine Boiler Marine Aircraft Plumbing Concrete Steel Drilling Nuclear",
];
const JOBS: [&str; 2] = [
    "Analyst Researcher Scientist Statistician Economist Auditor Accountant Consultant Planner Estimator Actuary \
     Strategist Forecaster Assessor Modeller Appraiser",
    "Driver Cleaner Courier Packer Porter Receptionist Cashier Labourer Cook Guard Janitor Loader Attendant \
     Messenger Waiter Handler",
];

/// Each field with each job. Analysts are wanted in one kind of field, and hands in the other.
fn people() -> Vec<(String, bool)> {
    let words = |lists: [&'static str; 2]| {
        (0..2).flat_map(move |kind| lists[kind].split(' ').map(move |word| (word, kind)))
    };
    let of_field =
        |(field, kind)| words(JOBS).map(move |(job, other)| (format!("{field} {job}"), kind == other));
    words(FIELDS).flat_map(of_field).collect()
}

/// Makes a role in which all but every fifth person is decided on, and gives its ranking.
fn review(user: &User, role: &str) -> Vec<Value> {
    let people = people();
    user.make_role(role, "marketing analyst");
    let rows: String =
        people.iter().enumerate().map(|(id, (headline, _))| format!("{id},{headline}\n")).collect();
    user.upload(role, "all.csv", format!("id,headline\n{rows}"));
    let mut sheet = String::from("key,decision\n");
    for candidate in user.ranking(role, "").iter().filter(|candidate| !id(candidate).is_multiple_of(5)) {
        sheet += &format!(
            "{},{}\n",
            text(&candidate["key"]),
            if people[id(candidate)].1 { "star" } else { "reject" }
        );
    }
    user.send("POST", &format!("/roles/{role}/decisions"), "application/octet-stream", sheet.into()).json();
    user.ranking(role, "")
}

fn id(candidate: &Value) -> usize {
    text(&candidate["id"]).parse().unwrap()
}

/// The mean distance of the undecided's fits from the truth.
fn miss(ranking: &[Value]) -> f64 {
    let people = people();
    let undecided: Vec<_> = ranking.iter().filter(|candidate| candidate["decision"].is_null()).collect();
    let miss =
        |candidate: &&Value| (candidate["fit"].as_f64().unwrap() - f64::from(people[id(candidate)].1)).abs();
    undecided.iter().map(miss).sum::<f64>() / undecided.len() as f64
}

#[track_caller]
fn assert_promoted(user: &User, role: &str, before: &[Value]) {
    let reports = user.history(role, "training");
    assert!(reports.iter().any(|it| it["shared"] == true), "{reports:#?}");
    assert!(reports.iter().any(|it| it["shared"] == false && it["outcome"] == "promoted"), "{reports:#?}");
    let after = user.ranking(role, "");
    assert!(miss(&after) < miss(before) * 0.8, "{} and then {}", miss(before), miss(&after));
    assert!(after[0]["reasons"]["boost"].is_number(), "{}", after[0]);
}

#[test]
fn the_job_runs_from_the_request_that_the_schedule_submitted() {
    // A stack of its own, since new shared weights would change every other test's rankings.
    let stack = Stack::own();
    let (ana, admin) = (stack.user("ana"), stack.user(ADMIN));
    let before = review(&ana, "mixed");
    let submitted =
        || HTTP.get(stack.name("Endpoint") + "/_submitted").send().unwrap().json::<Vec<Value>>().unwrap();
    stack.run_schedule();
    assert!(submitted().is_empty(), "a stack with no job submitted one");

    let mut batch = stack.client(root().join(".tools/sam/bin/python"));
    let definition: Value = serde_json::from_str(&output(
        batch.arg(root().join("tests/e2e/harness/batch.py")).arg(stack.names()),
    ))
    .unwrap();
    stack.run_schedule();
    let [request] = &submitted()[..] else { panic!("{:?}", submitted()) };
    assert_eq!(request["jobDefinition"], definition["definition"]);

    let mut job = stack.client(binary("train"));
    let fill =
        |word| text(word).strip_prefix("Ref::").map_or(text(word), |name| text(&request["parameters"][name]));
    job.args(list(&definition["command"]).iter().map(fill));
    job.envs(definition["environment"].as_object().unwrap().iter().map(|(name, value)| (name, text(value))));
    let log = output(&mut job);
    assert_eq!(log.matches("held_out_accuracy").count(), 25, "{log}");
    assert!(!log.contains("Analyst"), "{log}");
    assert_promoted(&ana, "mixed", &before);
    assert!(output(&mut job).contains("nothing was done"));
    stack.run_schedule();
    assert_eq!(submitted().len(), 1);

    let roll_back = |user: &User, path: &str| user.send("POST", path, "", Vec::new());
    roll_back(&ana, "/roles/mixed/model/rollback").problem(403);
    assert_eq!(roll_back(&admin, "/roles/mixed/model/rollback").json()["outcome"], "rolled_back");
    if ana.get("/model").json()["promoted_at"].is_string() {
        roll_back(&admin, "/model/rollback").json();
    }
    roll_back(&admin, "/model/rollback").problem(409);
    assert_eq!(order(&ana.ranking("mixed", "")), order(&before));
    stack.run_schedule();
    assert!(stack.stored().iter().all(|(name, _)| !name.contains("/models/")));
    stack.assert_no_error_was_logged();
}

#[test]
fn a_laptop_trains_its_own_store_and_goes_back() {
    let serve = Serve::start();
    let before = review(&serve.user("ana"), "mixed");
    let refusal = serve.command("train").output().unwrap();
    assert!(String::from_utf8_lossy(&refusal.stderr).contains("in use"));

    serve.kill();
    assert!(output(&mut serve.command("train")).contains("mixed: promoted"));
    let results = String::from_utf8(serve.result("mixed/ranking.csv").unwrap()).unwrap();
    assert!(results.contains("trained model"), "the role was not ranked again");
    assert!(output(&mut serve.command("train")).contains("mixed: no new decisions"));
    serve.restart();
    assert_promoted(&serve.user("ana"), "mixed", &before);

    serve.kill();
    assert!(output(serve.command("train").args(["--back", "mixed"])).contains("shared weights alone"));
    serve.restart();
    assert!(serve.user("ana").ranking("mixed", "")[0]["reasons"]["boost"].is_null());
}

/// What a program that must succeed printed.
#[track_caller]
fn output(program: &mut Command) -> String {
    let output = program.output().unwrap();
    let printed = String::from_utf8(output.stdout).unwrap();
    assert!(output.status.success(), "{printed}{}", String::from_utf8_lossy(&output.stderr));
    printed
}
