//! `shortlist serve` on a bad day.

use std::{collections::BTreeSet, fs, io::Write, thread, time::Duration};

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};

use crate::harness::{CANDIDATES, Deployment, HTTP, Serve, disk, eventually, order, shortlist, text};

fn request(method: &str, url: &str, body: String) -> Option<Value> {
    let answer = HTTP.request(method.parse().unwrap(), url).body(body).send().ok()?;
    assert!(answer.status().is_success(), "{method} {url}: {}", answer.status());
    Some(serde_json::from_slice(&answer.bytes().ok()?).unwrap_or_default())
}

/// Uploads files of ten new people until the server is gone, and gives the names of those that it took.
fn keep_uploading(url: &str, round: usize) -> Vec<String> {
    let upload = |number| {
        let name = format!("{round}x{number}");
        let rows: String =
            (0..10).map(|row| format!("Person {name} {row},Recruiter {name} {row}\n")).collect();
        let link = request("POST", &format!("{url}/roles/hr/uploads"), json!({"name": name}).to_string())?;
        request("PUT", text(&link["url"]), format!("name,headline\n{rows}"))?;
        thread::sleep(Duration::from_millis(30));
        Some(name)
    };
    (0..).map_while(upload).collect()
}

/// Stars and rejects until the server is gone, and gives the notes of the decisions that it took.
fn keep_deciding(url: &str, round: usize, keys: &[&str]) -> Vec<String> {
    let decide = |(number, key): (usize, &&str)| {
        let (note, kind) = (format!("{round}x{number}"), ["star", "reject"][number % 2]);
        let path = format!("{url}/roles/hr/candidates/{key}/decision");
        request("PUT", &path, json!({"kind": kind, "note": note}).to_string())?;
        thread::sleep(Duration::from_millis(10));
        Some(note)
    };
    keys.iter().cycle().enumerate().map_while(decide).collect()
}

#[test]
fn a_server_that_is_killed_at_random_loses_nothing_that_it_acknowledged() {
    let serve = Serve::start();
    let ana = serve.user("ana");
    ana.make_role("hr", "recruiter");
    ana.upload("hr", "first.csv", CANDIDATES);
    let first = ana.ranking("hr", "");
    let keys: Vec<&str> = first.iter().map(|candidate| text(&candidate["key"])).collect();

    let (mut random, mut files, mut notes) = (ChaCha8Rng::seed_from_u64(1), Vec::new(), Vec::new());
    for round in 0..12 {
        let url = serve.url();
        thread::scope(|scope| {
            let uploading = scope.spawn(|| keep_uploading(&url, round));
            let deciding = scope.spawn(|| keep_deciding(&url, round, &keys));
            thread::sleep(Duration::from_millis(random.random_range(20..500)));
            serve.kill();
            files.extend(uploading.join().unwrap());
            notes.extend(deciding.join().unwrap());
        });
        serve.restart();
    }
    assert!(!files.is_empty() && !notes.is_empty(), "the server was never given time to take anything");

    let logged = ana.get("/roles/hr/history?event=decision&limit=1000").json();
    let logged: Vec<&str> =
        logged["history"].as_array().unwrap().iter().map(|entry| text(&entry["note"])).collect();
    assert_eq!(logged.iter().collect::<BTreeSet<_>>().len(), logged.len(), "a decision was doubled");
    assert_eq!(notes.iter().find(|note| !logged.contains(&&***note)), None);
    eventually("every file's people", || {
        let ranking = ana.ranking("hr", "");
        let from = |file: &String| ranking.iter().filter(|it| it["first_seen"]["file"] == **file).count();
        assert!(files.iter().all(|file| [0, 10].contains(&from(file))), "part of a file is in the pool");
        files.iter().all(|file| from(file) == 10).then_some(())
    });
    serve.assert_no_error_was_logged();
}

#[test]
fn a_second_server_on_the_folder_says_so_and_leaves_the_first_alone() {
    let serve = Serve::start();
    let second =
        shortlist().args(["serve", "--port", "0", "--data"]).arg(serve.path("data")).output().unwrap();
    assert!(!second.status.success());
    assert!(String::from_utf8_lossy(&second.stderr).contains("in use by another shortlist"));
    serve.user("ana").make_role("hr", "recruiter");
}

#[test]
fn a_copy_that_stalls_in_mid_row_ends_as_the_whole_file() {
    let serve = Serve::start();
    let ana = serve.user("ana");
    let (start, rest) = CANDIDATES.split_at(CANDIDATES.find("Backend").unwrap());
    serve.drop_file("recruiter/slow.csv", start.as_bytes());
    ana.await_uploads("recruiter", 1);
    let mut file =
        fs::File::options().append(true).open(serve.path("data/uploads/recruiter/slow.csv")).unwrap();
    file.write_all(rest.as_bytes()).unwrap();
    ana.await_uploads("recruiter", 2);

    ana.make_role("clean", "recruiter");
    ana.upload("clean", "all.csv", CANDIDATES);
    assert_eq!(order(&ana.ranking("recruiter", "")), order(&ana.ranking("clean", "")));
}

#[test]
fn a_copy_of_the_folder_is_a_backup() {
    let (serve, restored) = (Serve::start(), Serve::start());
    let ana = serve.user("ana");
    ana.make_role("hr", "recruiter");
    ana.upload("hr", "all.csv", CANDIDATES);
    ana.star("hr", &ana.ranking("hr", "")[9]);
    let ranking = ana.ranking("hr", "");
    serve.kill();
    restored.kill();
    fs::remove_dir_all(restored.path("data")).unwrap();
    disk::copy(&serve.path("data"), &restored.path("data"));

    restored.restart();
    // The dropped file is new to the disk, so it is taken in again, as a repeat.
    assert!(restored.user("ana").await_uploads("hr", 2)[1]["duplicate_of"].is_string());
    assert_eq!(order(&restored.user("ana").ranking("hr", "")), order(&ranking));
    restored.assert_no_error_was_logged();
}
