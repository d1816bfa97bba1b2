//! The scripts that docs/deploying.md gives to an operator.

use serde_json::json;

use crate::harness::{ADMIN, CANDIDATES, Deployment, Stack, eventually, list, order, root, text};

/// What a script printed, or why it failed.
fn run(stack: &Stack, script: &str, arguments: &[&str]) -> Result<String, String> {
    let mut python = stack.client(root().join(".tools/sam/bin/python"));
    python.arg(root().join("infra").join(script)).arg("shortlist").args(arguments);
    let output = python.output().unwrap();
    let [printed, failure] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    if output.status.success() { Ok(printed) } else { Err(printed + &failure) }
}

#[test]
fn the_check_passes_on_a_working_stack_and_leaves_no_role_or_user() {
    let stack = Stack::borrow();
    let printed = run(&stack, "check.py", &["--url", &stack.url()]).unwrap();
    assert!(
        printed.contains("a star is ranked") && printed.ends_with("The deployment works.\n"),
        "{printed}"
    );
    let roles = stack.user("ana").get("/roles").json();
    let users = stack.call("cognito-idp", "ListUsers", json!({"UserPoolId": stack.name("UserPool")}));
    assert!(!format!("{roles}{users}").contains("check-"));

    let failure = run(&stack, "check.py", &["--url", &(stack.name("Endpoint") + "/_aws/execute-api/none")]);
    assert!(failure.unwrap_err().starts_with("failed: "));
}

#[test]
fn a_restore_goes_back_to_the_backup_but_never_past_an_erasure() {
    let stack = Stack::borrow();
    let (ana, admin) = (stack.user("ana"), stack.user(ADMIN));
    ana.make_role("restored", "recruiter");
    ana.upload("restored", "all.csv", CANDIDATES);
    let untaught = ana.ranking("restored", "");
    ana.star("restored", &untaught[10]);
    let backed_up = ana.ranking("restored", "");
    let backup = stack.call(
        "dynamodb",
        "CreateBackup",
        json!({"TableName": stack.name("Table"), "BackupName": "backup"}),
    );
    let input = json!({"BackupArn": backup["BackupDetails"]["BackupArn"], "TargetTableName": "restored"});
    stack.call("dynamodb", "RestoreTableFromBackup", input);

    ana.star("restored", &untaught[19]);
    ana.upload("restored", "later.csv", "name,headline\nVesna Tollgate,Recruiter\n");
    ana.ranking("restored", "");
    admin.delete("/roles/restored").json();
    eventually("the role's results to go", || stack.result("restored/ranking.csv").is_none().then_some(()));

    run(&stack, "restore.py", &["restored", "--drain", "2"]).unwrap();
    let later = ana.await_uploads("restored", 2).pop().unwrap();
    let ranking = ana.ranking("restored", "");
    assert_eq!((ranking.len(), &ranking[0]["key"]), (21, &untaught[10]["key"]));
    assert_eq!(ana.history("restored", "decision").len(), 1);

    let found = admin.get("/candidates?q=Tollgate").json();
    let erasure =
        admin.delete(&format!("/candidates/{}", text(&list(&found["candidates"])[0]["key"]))).json();
    let receipt = format!("/erasures/{}", erasure["erasure"]);
    eventually("the erasure", || (admin.get(&receipt).json()["state"] == "done").then_some(()));
    assert_eq!(later["state"], "done");
    assert_eq!(order(&ana.ranking("restored", "")), order(&backed_up));
    assert!(run(&stack, "restore.py", &["restored", "--drain", "0"]).unwrap_err().contains("erased"));
    assert_eq!(ana.page("restored", "")["total"], 20, "the functions run again");
}
