//! Downloads from a hub on loopback.

use std::{
    io::{BufRead, BufReader, Write},
    net::TcpListener,
    sync::Mutex,
    thread,
};

use tempfile::TempDir;

use super::*;

const BODY: &str = "the whole file";

/// A hub whose models have only a tokenizer and a graph, and a cache to fetch them into.
struct Fixture {
    address: String,
    /// What the hub sends for a file, although it always promises the length of [`BODY`].
    body: Arc<Mutex<&'static str>>,
    downloads: Arc<Mutex<usize>>,
    cache: TempDir,
}

impl Fixture {
    fn serving(body: &'static str) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let fixture = Self {
            address: format!("http://{}", listener.local_addr().unwrap()),
            body: Arc::new(Mutex::new(body)),
            downloads: Arc::default(),
            cache: tempfile::tempdir().unwrap(),
        };
        let (body, downloads) = (fixture.body.clone(), fixture.downloads.clone());
        thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let lines = BufReader::new(&stream).lines().map_while(Result::ok);
                let request: String = lines.take_while(|line| !line.is_empty()).collect();
                let exists = request.contains("/acme/")
                    && (request.contains("tokenizer.json ") || request.contains("model.onnx "));
                let (status, length) = if exists { ("200 OK", BODY.len()) } else { ("404 Not Found", 0) };
                let is_download = exists && request.starts_with("GET");
                *downloads.lock().unwrap() += usize::from(is_download);
                let body = if is_download { *body.lock().unwrap() } else { "" };
                write!(
                    stream,
                    "HTTP/1.1 {status}\r\ncontent-length: {length}\r\nconnection: close\r\n\r\n{body}"
                )
                .unwrap();
            }
        });
        fixture
    }

    fn fetch(&self, source: &Source) -> Result<PathBuf, HubError> {
        let hub = HFClient::builder().endpoint(&self.address).token("none").retry_max_attempts(0);
        source.fetch(hub, self.cache.path(), Arc::new(Reporter(|_, _| {})))
    }

    fn fetch_pinned(&self) -> Result<PathBuf, HubError> {
        let files = &[(folder::GRAPH, Need::Exactly(&digest::of_bytes(BODY.as_bytes())))];
        self.fetch(&Source { name: "acme/tiny", revision: "abc", files })
    }

    fn downloads(&self) -> usize {
        *self.downloads.lock().unwrap()
    }
}

fn graph_in(model: &Path) -> String {
    fs::read_to_string(model.join(folder::GRAPH)).unwrap()
}

#[test]
fn a_model_is_downloaded_once_however_many_start_together() {
    let hub = Fixture::serving(BODY);
    thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| assert_eq!(graph_in(&hub.fetch_pinned().unwrap()), BODY));
        }
    });
    hub.fetch_pinned().unwrap();
    assert_eq!(hub.downloads(), 1);
}

#[test]
fn wrong_bytes_are_refused_and_the_next_try_starts_afresh() {
    let hub = Fixture::serving("some other one");
    assert!(matches!(hub.fetch_pinned(), Err(HubError::Damaged(folder::GRAPH))));
    *hub.body.lock().unwrap() = BODY;
    assert_eq!(graph_in(&hub.fetch_pinned().unwrap()), BODY);
}

#[test]
fn an_interrupted_download_is_never_used_even_with_no_pinned_hash() {
    let (hub, source) = (Fixture::serving("the who"), Source::named("acme/tiny").unwrap());
    assert!(matches!(hub.fetch(&source), Err(HubError::Download { .. })));
    *hub.body.lock().unwrap() = BODY;
    let model = hub.fetch(&source).unwrap();
    assert_eq!(fs::read_to_string(model.join(folder::TOKENIZER)).unwrap(), BODY);
}

#[test]
fn a_damaged_cache_is_replaced() {
    let hub = Fixture::serving(BODY);
    fs::write(hub.fetch_pinned().unwrap().join(folder::GRAPH), "the who").unwrap();
    assert_eq!(graph_in(&hub.fetch_pinned().unwrap()), BODY);
}

#[test]
fn an_unknown_model_is_named() {
    let error = Fixture::serving(BODY).fetch(&Source::named("nobody/nothing").unwrap()).unwrap_err();
    assert!(matches!(error, HubError::Absent { model, .. } if model == "nobody/nothing"));
}

#[test]
fn a_mistyped_folder_is_not_looked_for_on_the_hub() {
    for name in ["", "./models/x", "../x", "/x", "x", "a/b/c", "~/x"] {
        assert!(matches!(Source::named(name), Err(HubError::Name(_))), "{name}");
    }
}
