//! The API, as one user calls it.

use std::{sync::LazyLock, time::Duration};

use reqwest::{Method, blocking::Client, header::HeaderMap, redirect::Policy};
use serde_json::{Value, json};

use super::{Deployment, eventually};

/// Follows no redirect, so that a test sees what a function itself answered.
pub static HTTP: LazyLock<Client> = LazyLock::new(|| {
    Client::builder().no_proxy().redirect(Policy::none()).timeout(Duration::from_secs(120)).build().unwrap()
});

/// Someone who calls the API.
#[derive(Clone, Copy)]
pub struct User<'a> {
    pub(super) deployment: &'a dyn Deployment,
    pub(super) name: &'a str,
}

/// What came back.
pub struct Answer {
    pub status: u16,
    pub headers: HeaderMap,
    pub body: Vec<u8>,
}

impl Answer {
    /// The body of an answer that must be a success.
    #[track_caller]
    pub fn bytes(self) -> Vec<u8> {
        assert!(self.status < 300, "{}: {}", self.status, String::from_utf8_lossy(&self.body));
        self.body
    }

    /// The same, as JSON.
    #[track_caller]
    pub fn json(self) -> Value {
        serde_json::from_slice(&self.bytes()).unwrap()
    }

    /// The problem document of an answer that must have this status.
    #[track_caller]
    pub fn problem(self, status: u16) -> Value {
        assert_eq!(self.status, status, "{}", String::from_utf8_lossy(&self.body));
        assert_eq!(self.headers["content-type"], "application/problem+json");
        serde_json::from_slice(&self.body).unwrap()
    }
}

impl User<'_> {
    /// Sends bytes.
    pub fn send(&self, method: &str, path: &str, content_type: &str, body: Vec<u8>) -> Answer {
        let request =
            HTTP.request(Method::from_bytes(method.as_bytes()).unwrap(), self.deployment.url() + path);
        let request =
            if body.is_empty() { request } else { request.header("content-type", content_type).body(body) };
        let answer = self.deployment.sign(request, self.name).send().unwrap();
        Answer {
            status: answer.status().as_u16(),
            headers: answer.headers().clone(),
            body: answer.bytes().unwrap().into(),
        }
    }

    /// Sends JSON.
    pub fn call(&self, method: &str, path: &str, body: Value) -> Answer {
        self.send(method, path, "application/json", body.to_string().into())
    }

    /// A GET.
    pub fn get(&self, path: &str) -> Answer {
        self.send("GET", path, "", Vec::new())
    }

    /// A DELETE.
    pub fn delete(&self, path: &str) -> Answer {
        self.send("DELETE", path, "", Vec::new())
    }

    /// Makes a role.
    #[track_caller]
    pub fn make_role(&self, role: &str, keywords: &str) {
        self.call("PUT", &format!("/roles/{role}"), json!({"keywords": [keywords]})).json();
    }

    /// Uploads a file by a link, and gives its receipt once it is no longer pending.
    #[track_caller]
    pub fn upload(&self, role: &str, name: &str, bytes: impl Into<Vec<u8>>) -> Value {
        let link = self.call("POST", &format!("/roles/{role}/uploads"), json!({"name": name})).json();
        let put = HTTP.put(text(&link["url"])).header("content-type", "text/csv").body(bytes.into());
        put.send().unwrap().error_for_status().unwrap();
        let path = format!("/roles/{role}/uploads/{}", text(&link["upload"]));
        eventually(name, || Some(self.get(&path).json()).filter(|upload| upload["state"] != "pending"))
    }

    /// A role's uploads, once the role is there and has `count` of them, none pending.
    #[track_caller]
    pub fn await_uploads(&self, role: &str, count: usize) -> Vec<Value> {
        eventually(&format!("{count} uploads of {role}"), || {
            let answer =
                Some(self.get(&format!("/roles/{role}/uploads"))).filter(|answer| answer.status != 404)?;
            let uploads = list(&answer.json()["uploads"]).to_vec();
            (uploads.len() == count && uploads.iter().all(|upload| upload["state"] != "pending"))
                .then_some(uploads)
        })
    }

    /// A page of a ranking that holds every change so far.
    #[track_caller]
    pub fn page(&self, role: &str, query: &str) -> Value {
        let revision = self.get(&format!("/roles/{role}")).json()["revision"].as_u64().unwrap();
        let path = format!("/roles/{role}/candidates?after={revision}&{query}");
        eventually(&path, || {
            Some(self.get(&path).json()).filter(|page| page["revision"].as_u64() >= Some(revision))
        })
    }

    /// Every candidate of such a ranking that `query` lets through.
    #[track_caller]
    pub fn ranking(&self, role: &str, query: &str) -> Vec<Value> {
        let mut page = self.page(role, &format!("limit=1000&{query}"));
        let mut candidates = list(&page["candidates"]).to_vec();
        while let Some(cursor) = page["next"].as_str() {
            page = self.get(&format!("/roles/{role}/candidates?limit=1000&cursor={cursor}&{query}")).json();
            candidates.extend_from_slice(list(&page["candidates"]));
        }
        candidates
    }

    /// Decides on a candidate.
    pub fn decide(&self, role: &str, candidate: &Value, decision: Value) -> Answer {
        self.call("PUT", &format!("/roles/{role}/candidates/{}/decision", text(&candidate["key"])), decision)
    }

    /// Stars a candidate, and gives the revision that holds the star.
    #[track_caller]
    pub fn star(&self, role: &str, candidate: &Value) -> u64 {
        self.decide(role, candidate, json!({"kind": "star"})).json()["revision"].as_u64().unwrap()
    }

    /// A role's history of one kind of event, newest first.
    #[track_caller]
    pub fn history(&self, role: &str, event: &str) -> Vec<Value> {
        list(&self.get(&format!("/roles/{role}/history?event={event}")).json()["history"]).to_vec()
    }
}

/// A value that must be a string.
#[track_caller]
pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value} is no string"))
}

/// A value that must be a list.
#[track_caller]
pub fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap_or_else(|| panic!("{value} is no list"))
}

/// The one candidate of that name.
#[track_caller]
pub fn named<'a>(candidates: &'a [Value], name: &str) -> &'a Value {
    match candidates.iter().filter(|candidate| candidate["name"] == name).collect::<Vec<_>>()[..] {
        [candidate] => candidate,
        ref found => panic!("{} candidates are called {name}", found.len()),
    }
}

/// The candidates' names, in the order of the alphabet.
pub fn names(candidates: &[Value]) -> Vec<&str> {
    let mut names: Vec<_> = candidates.iter().map(|candidate| text(&candidate["name"])).collect();
    names.sort_unstable();
    names
}

/// What makes two rankings the same: each candidate's rank, key, fit and status.
pub fn order(candidates: &[Value]) -> Vec<String> {
    candidates
        .iter()
        .map(|it| format!("{} {} {} {}", it["rank"], it["key"], it["fit"], it["status"]))
        .collect()
}
