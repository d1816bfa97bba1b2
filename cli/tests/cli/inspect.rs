use std::process::Stdio;

use serde_json::json;

use crate::Desk;

#[test]
fn the_receipt_names_the_columns_and_each_skipped_row() {
    let desk = Desk::new();
    let receipt = desk.json("inspect sample.csv");
    assert_eq!([&receipt["read"], &receipt["skipped"], &receipt["merged"]], [62, 1, 1]);
    assert_eq!(receipt["columns"]["link"], "profile_url");
    assert_eq!(receipt["skipped_rows"], json!([{"row": 63, "reason": "the headline is blank"}]));
    assert_eq!(receipt["candidates"].as_array().unwrap().len(), 60);
    assert_eq!(receipt["candidates"][0]["connections"], 500);
    assert!(desk.run("inspect sample.csv").0.contains("row 63 skipped: the headline is blank"));
}

#[test]
fn a_refusal_says_how_to_choose_the_column() {
    let desk = Desk::new().with("two.csv", "Title,Position\nChef,Nurse\n");
    desk.refuses("inspect two.csv", "--column headline=");
    desk.refuses("inspect two.csv --column job=Title", "the fields are headline, title");
    desk.refuses("inspect missing.csv", "cannot read missing.csv");
    assert_eq!(desk.json("inspect two.csv --column headline=position")["candidates"][0]["headline"], "Nurse");
}

#[test]
fn a_cell_cannot_command_the_terminal() {
    let desk = Desk::new().with("odd.csv", "Title,Odd\u{1b}[2J\nChef\u{1b}[31m a\u{202e}b \u{9b}1m,x\n");
    let (table, _) = desk.run("inspect odd.csv");
    assert!(table.contains("Chef") && !table.contains(['\u{1b}', '\u{202e}', '\u{9b}']), "{table:?}");
}

#[test]
fn a_reader_that_leaves_early_is_no_error() {
    let desk = Desk::new().with("long.csv", format!("Title\n{}", "Chef\n".repeat(5000)));
    let mut command = desk.command("inspect long.csv --format json");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}
