//! One core: the command line, `shortlist serve` and the stack rank alike, to the last digit of each fit.

use serde_json::{Value, json};

use crate::harness::{CANDIDATES, Deployment, list, named, on_both, order, root, shortlist};

on_both!(the_ranking_is_that_of_the_command_line);

fn rank(options: &[&str]) -> Vec<String> {
    let mut command = shortlist();
    command.arg("rank").arg(root().join("tests/e2e/candidates.csv"));
    command.args(["--role", "aspiring human resources", "--role", "recruiter", "--format", "json"]);
    let output = command.args(options).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    order(list(&serde_json::from_slice::<Value>(&output.stdout).unwrap()["candidates"]))
}

fn the_ranking_is_that_of_the_command_line(shortlist: &dyn Deployment) {
    let ana = shortlist.user("ana");
    ana.call("PUT", "/roles/parity", json!({"keywords": ["aspiring human resources", "recruiter"]})).json();
    ana.upload("parity", "candidates.csv", CANDIDATES);
    let untaught = ana.ranking("parity", "");
    assert_eq!(order(&untaught), rank(&[]));

    ana.star("parity", named(&untaught, "Piotr Vance"));
    ana.star("parity", named(&untaught, "Odette Farrow"));
    ana.decide("parity", named(&untaught, "Noor Castellan"), json!({"kind": "reject"})).json();
    ana.call("PATCH", "/roles/parity", json!({"filter": {"min_connections": 50}, "recall": 0.8})).json();
    let options =
        ["--star", "8", "--star", "17", "--reject", "9", "--min-connections", "50", "--recall", "0.8"];
    assert_eq!(order(&ana.ranking("parity", "")), rank(&options));
}
