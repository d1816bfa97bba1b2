//! `shortlist serve`, on a folder of its own.

use std::{
    cell::RefCell,
    fs::{self, File},
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
};

use reqwest::blocking::RequestBuilder;
use tempfile::TempDir;
use walkdir::WalkDir;

use super::{Deployment, User, disk, first_line, shortlist};

/// A server that ends when this is dropped.
pub struct Serve {
    running: RefCell<Option<Process>>,
    folder: TempDir,
}

struct Process {
    child: Child,
    url: String,
}

impl Drop for Process {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).unwrap();
    }
}

impl Serve {
    /// Starts a server with no data.
    pub fn start() -> Self {
        let serve = Self { running: RefCell::default(), folder: TempDir::new().unwrap() };
        serve.restart();
        serve
    }

    /// Kills the server.
    pub fn kill(&self) {
        self.running.take();
    }

    /// Kills the server, and starts another on its folder.
    pub fn restart(&self) {
        self.kill();
        let log = File::options().create(true).append(true).open(self.path("log")).unwrap();
        let child =
            self.command("serve").args(["--port", "0"]).stdout(Stdio::piped()).stderr(log).spawn().unwrap();
        let mut process = Process { child, url: String::new() };
        process.url = first_line(&mut process.child).trim_end_matches('/').into();
        assert!(process.url.starts_with("http://"), "serve did not start: {:#?}", self.log());
        self.running.replace(Some(process));
    }

    /// A command of `shortlist` on its folder.
    pub fn command(&self, name: &str) -> Command {
        let mut command = shortlist();
        command.args([name, "--data"]).arg(self.path("data"));
        command
    }

    /// A path in its folder, whose `data` is the server's.
    pub fn path(&self, path: impl AsRef<Path>) -> PathBuf {
        self.folder.path().join(path)
    }
}

impl Deployment for Serve {
    fn url(&self) -> String {
        self.running.borrow().as_ref().expect("the server is stopped").url.clone()
    }

    fn sign(&self, request: RequestBuilder, user: &str) -> RequestBuilder {
        request.header("X-Shortlist-User", user)
    }

    fn user<'a>(&'a self, name: &'a str) -> User<'a> {
        User { deployment: self, name }
    }

    fn drop_file(&self, path: &str, bytes: &[u8]) {
        disk::write(&self.path("data/uploads").join(path), bytes);
    }

    fn drop_unnoticed(&self, path: &str, bytes: &[u8]) {
        self.kill();
        self.drop_file(path, bytes);
    }

    fn result(&self, path: &str) -> Option<Vec<u8>> {
        fs::read(self.path("data/results").join(path)).ok()
    }

    fn spoil_result(&self, path: &str) {
        fs::write(self.path("data/results").join(path), "spoiled").unwrap();
    }

    // A server runs the schedule as it starts.
    fn run_schedule(&self) {
        self.restart();
    }

    fn stored(&self) -> Vec<(String, Vec<u8>)> {
        // A file may be removed between being listed and being read.
        let files = WalkDir::new(self.path("data")).into_iter().flatten();
        files
            .filter_map(|file| Some((file.path().display().to_string(), fs::read(file.path()).ok()?)))
            .collect()
    }

    fn log(&self) -> Vec<String> {
        fs::read_to_string(self.path("log")).unwrap().lines().map(Into::into).collect()
    }
}
