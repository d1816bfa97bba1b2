//! One sourcing team's whole search, from the first weekly drops to an erasure.
//!
//! Sam, Tia and Uli source; Ana and Ben recruit; Hana, the hiring manager, uses only Excel.

mod files;
mod workbook;

use serde_json::{Value, json};

use crate::harness::{ADMIN, Deployment, eventually, list, named, names, on_both, order, text};

on_both!(a_team_carries_a_search_from_weekly_drops_to_erasure);

const HR: &str = "hr-generalist";
/// Three roles rank the pool "people", and two have pools of their own.
const ROLES: [(&str, &str, &str); 5] = [
    (HR, "people", "human resources generalist"),
    ("talent", "people", "recruiter"),
    ("compensation", "people", "payroll"),
    ("analyst", "analyst", "data analyst"),
    ("office", "office", "office manager"),
];

fn a_team_carries_a_search_from_weekly_drops_to_erasure(shortlist: &dyn Deployment) {
    week_one(shortlist);
    week_two(shortlist);
    some_are_not_to_be_approached(shortlist);
    two_recruiters_disagree(shortlist);
    the_manager_decides_in_excel(shortlist);
    the_brief_changes(shortlist);
    a_file_was_dropped_by_mistake(shortlist);
    the_role_closes(shortlist);
    a_candidate_asks_to_be_deleted(shortlist);
    the_role_reopens(shortlist);
}

fn week_one(shortlist: &dyn Deployment) {
    let ana = shortlist.user("ana");
    for (role, pool, keywords) in ROLES {
        ana.call("PUT", &format!("/roles/{role}"), json!({"keywords": [keywords], "pool": pool})).json();
    }
    assert_eq!(shortlist.user("sam").upload(HR, "sam 1.csv", files::SAM_WEEK_ONE)["read"], 9);
    // The second file takes the first one's name, so on S3 the first lives on as an old version.
    shortlist.drop_file("analyst/uli.csv", files::ULI_WEEK_ONE.as_bytes());
    ana.await_uploads("analyst", 1);
    shortlist.drop_file("analyst/uli.csv", files::ULI_WEEK_TWO.as_bytes());
    ana.await_uploads("analyst", 2);
    shortlist.user("uli").upload("office", "office.csv", files::OFFICE);
    assert_eq!(ROLES.map(|(role, ..)| ana.ranking(role, "").len()), [9, 9, 9, 3, 2]);

    ana.star("talent", named(&ana.ranking("talent", ""), "Bram Eastwick"));
    let twin = ana.ranking(HR, "q=Lior").remove(0);
    ana.decide(HR, &twin, json!({"kind": "reject"})).json();
}

fn week_two(shortlist: &dyn Deployment) {
    let ana = shortlist.user("ana");
    // S3 tells the time of an upload to the second.
    std::thread::sleep(std::time::Duration::from_millis(1_100));
    let upload = shortlist.user("tia").upload(HR, "tia 2.csv", files::TIA_WEEK_TWO);
    let new = ana.ranking(HR, &format!("since={}", text(&upload["at"])));
    assert_eq!(names(&new), ["Ines Harrowgate", "Jun Ashgrove"]);
    assert_eq!([&new[0]["first_seen"]["by"], &new[0]["first_seen"]["file"]], ["tia", "tia 2.csv"]);

    let ranking = ana.ranking(HR, "");
    assert_eq!(ranking.len(), 11, "those whom both found are there once");
    let bram = named(&ranking, "Bram Eastwick");
    assert_eq!(
        bram["headline"], "Technical Recruiter hiring engineers at Fernhill",
        "a bare title replaced it"
    );
    assert_eq!([&bram["first_seen"]["by"], &bram["starred_in"]], [&json!("sam"), &json!(["talent"])]);
    let twins = ana.ranking(HR, "q=Lior");
    assert_eq!([&twins[0]["decision"], &twins[0]["look_alike_decision"]], [&Value::Null, &json!("reject")]);
}

fn some_are_not_to_be_approached(shortlist: &dyn Deployment) {
    let ana = shortlist.user("ana");
    let filter = json!({"filter": {"exclude_values": {"Company": ["Northgate"]}}});
    ana.call("PATCH", &format!("/roles/{HR}"), filter).json();
    assert_eq!(names(&ana.ranking(HR, "status=filtered")), ["Cleo Varga"]);
    assert_eq!(ana.page(HR, "")["removed"][0]["removed"], 1);

    let key = named(&ana.ranking(HR, ""), "Dov Pellam")["key"].clone();
    ana.send("PUT", &format!("/candidates/{}/do-not-contact", text(&key)), "", Vec::new()).json();
    for role in [HR, "talent", "compensation", "office"] {
        assert_eq!(names(&ana.ranking(role, "status=unavailable")), ["Dov Pellam"], "{role}");
    }
}

fn two_recruiters_disagree(shortlist: &dyn Deployment) {
    let (ana, ben) = (shortlist.user("ana"), shortlist.user("ben"));
    let on_bens_screen = ben.page(HR, "");
    let edda = named(list(&on_bens_screen["candidates"]), "Edda Rookwood");
    ana.decide(HR, edda, json!({"kind": "star", "note": "Referred by Quenby Zalewska"})).json();

    let rejection = |seen: &Value| json!({"kind": "reject", "note": "Too junior", "seen": seen});
    let conflict = ben.decide(HR, edda, rejection(&on_bens_screen["revision"])).problem(409);
    assert!(text(&conflict["detail"]).contains("ana"));
    assert!(ben.ranking(HR, "disputed=true").is_empty());
    ben.decide(HR, edda, rejection(&conflict["seen"])).json();
    let disputed = ana.ranking(HR, "disputed=true");
    assert_eq!(names(&disputed), ["Edda Rookwood"]);
    assert_eq!([&disputed[0]["decision"]["by"], &disputed[0]["decision"]["note"]], ["ben", "Too junior"]);
}

fn the_manager_decides_in_excel(shortlist: &dyn Deployment) {
    let (ana, hana) = (shortlist.user("ana"), shortlist.user("hana"));
    let export = |query: &str| hana.get(&format!("/roles/{HR}/export?format=xlsx&{query}")).bytes();
    ana.get(&format!("/roles/{HR}/impact?column=Gender")).json();
    let default = workbook::Sheet::read(export(""));
    assert_eq!(json!(default.rows.len()), ana.page(HR, "")["shortlisted"]);
    assert!(["Name", "key", "decision", "note"].iter().all(|header| default.has(header)));
    assert!(
        !["Email", "Profile", "Gender"].iter().any(|header| default.has(header)),
        "{:?}",
        default.headers
    );
    let narrow = workbook::Sheet::read(export("status=all&columns=Name&limit=3"));
    assert_eq!((narrow.rows.len(), narrow.has("Company")), (3, false));

    let mut sheet = workbook::Sheet::read(export("status=all"));
    assert_eq!(ana.history(HR, "export").iter().map(|it| &it["by"]).collect::<Vec<_>>(), ["hana"; 3]);
    ana.star(HR, named(&ana.ranking(HR, ""), "Jun Ashgrove"));
    sheet.fill("Quenby Zalewska", [("decision", "YES"), ("note", "Wants Tuesdays off")]);
    sheet.fill("Ines Harrowgate", [("decision", "x")]);
    sheet.fill("Faro Whitlock", [("decision", "No")]);
    sheet.fill("Jun Ashgrove", [("decision", "no")]);
    sheet.fill("Bram Eastwick", [("decision", "yes"), ("key", "mistyped")]);
    let path = format!("/roles/{HR}/decisions");
    let receipt = hana.send("POST", &path, "application/octet-stream", sheet.save()).json();
    assert_eq!(receipt["applied"], 3, "{receipt}");
    assert_eq!(["unknown", "conflicts"].map(|fate| list(&receipt[fate]).len()), [1, 1], "{receipt}");
    let starred = ana.ranking(HR, "status=starred");
    assert_eq!(names(&starred), ["Ines Harrowgate", "Jun Ashgrove", "Quenby Zalewska"]);
    assert_eq!(named(&starred, "Quenby Zalewska")["decision"]["note"], "Wants Tuesdays off");
}

fn the_brief_changes(shortlist: &dyn Deployment) {
    let ana = shortlist.user("ana");
    let bram = named(&ana.ranking("talent", ""), "Bram Eastwick").clone();
    let cleo = named(&ana.ranking("talent", ""), "Cleo Varga").clone();
    ana.decide("talent", &cleo, json!({"kind": "unavailable"})).json();
    ana.call("PATCH", "/roles/talent", json!({"keywords": ["technical sourcer"], "learning": "keep"})).json();
    assert_eq!(ana.ranking("talent", "status=starred")[0]["key"], bram["key"]);

    ana.call("PATCH", "/roles/talent", json!({"keywords": ["payroll"], "learning": "afresh"})).json();
    assert_eq!(names(&ana.ranking("talent", "status=unavailable")), ["Cleo Varga", "Dov Pellam"]);
    assert_eq!(ana.history("talent", "decision").len(), 2);
    // It now ranks as a role with these keywords does that never had the star.
    ana.decide("compensation", &cleo, json!({"kind": "unavailable"})).json();
    assert_eq!(order(&ana.ranking("talent", "")), order(&ana.ranking("compensation", "")));
}

fn a_file_was_dropped_by_mistake(shortlist: &dyn Deployment) {
    let uli = shortlist.user("uli");
    let before = uli.ranking("office", "");
    let mistake = uli.upload("office", "wrong.csv", files::MISTAKE);
    assert_eq!(names(&uli.ranking("office", "")), ["Dov Pellam", "Mabel Strayhorn", "Osric Thimbleby"]);
    uli.delete(&format!("/roles/office/uploads/{}", text(&mistake["upload"]))).json();
    assert_eq!(order(&uli.ranking("office", "")), order(&before));
    eventually("what only it held to go", || shortlist.holders_of("Thimbleby").is_empty().then_some(()));

    uli.upload("office", "wrong.csv", files::MISTAKE);
    assert_eq!(uli.ranking("office", "").len(), 3);
}

fn the_role_closes(shortlist: &dyn Deployment) {
    let ana = shortlist.user("ana");
    let last = ana.ranking("analyst", "");
    ana.call("PATCH", "/roles/analyst", json!({"closed": true})).json();
    ana.decide("analyst", &last[0], json!({"kind": "star"})).problem(409);

    shortlist.drop_file("analyst/late.csv", files::LATE.as_bytes());
    ana.await_uploads("analyst", 3);
    assert_eq!(order(&ana.ranking("analyst", "")), order(&last));
    let roles = ana.get("/roles").json();
    let of_the_pool: Vec<_> = list(&roles["roles"]).iter().filter(|role| role["pool"] == "analyst").collect();
    assert_eq!((of_the_pool.len(), &of_the_pool[0]["closed"]), (1, &json!(true)));
}

fn a_candidate_asks_to_be_deleted(shortlist: &dyn Deployment) {
    let (ana, admin) = (shortlist.user("ana"), shortlist.user(ADMIN));
    // Two roles that rank alike, until one learns from her.
    ana.star("talent", named(&ana.ranking("talent", ""), "Quenby Zalewska"));
    let fit = |role| named(&ana.ranking(role, ""), "Edda Rookwood")["fit"].clone();
    assert_ne!(fit("talent"), fit("compensation"));

    let found =
        |query: &str| list(&admin.get(&format!("/candidates?q={query}")).json()["candidates"]).to_vec();
    let by_name = found("quenby zalewska");
    assert_eq!(by_name.iter().map(|it| &it["pool"]).collect::<Vec<_>>(), ["analyst", "people"]);
    assert_eq!(found("Q.Zalewska@example.org"), by_name);
    let key = text(&by_name[0]["key"]);
    let traces = ["Zalewska", "Quenby", "qz-people-ops", "beekeeping", "Wants Tuesdays off", key];
    shortlist.await_result("hr-generalist/ranking.csv", &|csv| csv.contains("Zalewska"));
    for trace in traces {
        assert!(!shortlist.holders_of(trace).is_empty(), "the search cannot see {trace}");
    }

    let erasure = admin.delete(&format!("/candidates/{key}")).json();
    assert!(found("zalewska").is_empty() && ana.get(&format!("/roles/{HR}/candidates/{key}")).status == 404);
    let receipt = eventually("the erasure", || {
        Some(admin.get(&format!("/erasures/{}", erasure["erasure"])).json())
            .filter(|it| it["state"] == "done")
    });
    assert!(receipt["finished_at"].is_string());
    assert_eq!([&receipt["by"], &receipt["pools"]], [&json!(ADMIN), &json!(2)]);
    for trace in traces {
        assert_eq!(shortlist.holders_of(trace), [""; 0], "{trace}");
    }
    assert_eq!(order(&ana.ranking("talent", "")), order(&ana.ranking("compensation", "")));
    assert_eq!([HR, "analyst"].map(|role| ana.ranking(role, "").len()), [10, 2], "the others live on");

    let again = shortlist.user("sam").upload(HR, "sam 3.csv", files::SAM_WEEK_THREE);
    assert_eq!([&again["state"], &again["erased"]], [&json!("done"), &json!(1)]);
    assert_eq!(names(&ana.ranking(HR, &format!("since={}", text(&again["at"])))), ["Nell Yardley"]);
    eventually("the new file to go", || shortlist.holders_of("Zalewska").is_empty().then_some(()));
    assert!(!shortlist.log().join("\n").to_lowercase().contains("zalewska"));
}

fn the_role_reopens(shortlist: &dyn Deployment) {
    let ana = shortlist.user("ana");
    ana.call("PATCH", "/roles/analyst", json!({"closed": false})).json();
    let ranking = ana.ranking("analyst", "");
    assert_eq!(names(&ranking), ["Gwil Tremaine", "Kasia Underhill", "Pax Lindenau"]);
    ana.star("analyst", named(&ranking, "Pax Lindenau"));
}
