//! The contract that `shortlist-local` also meets, on S3 and DynamoDB; and what the template promises of them.

use reqwest::Method;
use serde_json::{Value, json};
use shortlist_service::{contract, ports::Objects, react::WATCHED};

use crate::harness::{Deployment, HTTP, Stack, eventually, list, text};

#[test]
fn the_table_meets_the_contract() {
    let stack = Stack::borrow();
    stack.runtime.block_on(contract::records(&stack.account.table(stack.name("Table"))));
}

#[test]
fn a_bucket_meets_the_contract() {
    let stack = Stack::borrow();
    stack.runtime.block_on(contract::objects(&stack.account.bucket(stack.name("DataBucket"))));
}

#[test]
fn the_uploads_bucket_meets_the_contract() {
    let stack = Stack::borrow();
    let _quiet = stack.lose_drop_events();
    let name = stack.name("UploadsBucket");
    let (drops, as_a_user) = (stack.account.drop_bucket(name.clone()), stack.account.bucket(name));
    let put =
        async |path: &str, bytes: &[u8]| drop(as_a_user.put(path, bytes.to_vec().into()).await.unwrap());
    stack.runtime.block_on(contract::drops(&drops, put));
}

#[test]
fn the_stream_passes_on_just_the_partitions_that_call_for_work() {
    let mapping = Stack::borrow().event_source("Retrain");
    let [filter] = list(&mapping["FilterCriteria"]["Filters"]) else { panic!("{mapping}") };
    let pattern: Value = serde_json::from_str(text(&filter["Pattern"])).unwrap();
    assert_eq!(pattern, json!({"dynamodb": {"Keys": {"pk": {"S": WATCHED}}}}));
}

#[test]
fn the_buckets_refuse_strangers_and_plain_http() {
    let stack = Stack::borrow();
    for bucket in ["UploadsBucket", "DataBucket", "ResultsBucket"] {
        let name = stack.name(bucket);
        assert_eq!(HTTP.get(format!("{}/{name}", stack.name("Endpoint"))).send().unwrap().status(), 403);
        let policy: Value =
            stack.request("s3", Method::GET, &format!("/{name}?policy")).send().unwrap().json().unwrap();
        let denial = &policy["Statement"][0];
        assert_eq!(
            [&denial["Effect"], &denial["Condition"]["Bool"]["aws:SecureTransport"]],
            ["Deny", "false"]
        );
        assert_eq!(
            denial["Resource"],
            json!([format!("arn:aws:s3:::{name}"), format!("arn:aws:s3:::{name}/*")])
        );
    }
}

/// It also shows that the emulator enforces the roles, on which every other test of them rests.
#[test]
fn an_upload_link_works_only_for_its_own_file_over_tls_and_while_command_has_the_right() {
    let stack = Stack::borrow();
    let ana = stack.user("ana");
    ana.make_role("links", "recruiter");
    let link = ana.call("POST", "/roles/links/uploads", json!({"name": "a.csv"})).json();
    let put = |url: &str| HTTP.put(url).body("headline\nRecruiter\n").send().unwrap().status();
    assert_eq!(put(&text(&link["url"]).replace("/links/", "/other/")), 403);
    let plain =
        HTTP.put(text(&link["url"])).header("x-forwarded-proto", "http").body("headline\nRecruiter\n");
    assert_eq!(plain.send().unwrap().status(), 403);

    let iam = |action: &str, rest: &str| {
        let form = format!("Action={action}&RoleName={}&PolicyName=test{rest}", stack.name("CommandRole"));
        let request = stack.request("iam", Method::POST, "/").body(form);
        request
            .header("content-type", "application/x-www-form-urlencoded")
            .send()
            .unwrap()
            .error_for_status()
            .unwrap();
    };
    let denial = json!({"Statement": [{"Effect": "Deny", "Action": "s3:PutObject", "Resource": "*"}]});
    iam("PutRolePolicy", &format!("&PolicyDocument={denial}"));
    let denied = put(text(&link["url"]));
    iam("DeleteRolePolicy", "");
    assert_eq!([denied, put(text(&link["url"]))], [403, 200]);
    eventually("the receipt", || stack.result("links/receipts/a.csv.json"));
}
