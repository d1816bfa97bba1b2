//! What a scenario can do to a running Shortlist, whether that is `shortlist serve` or the emulated stack.

mod client;
pub mod disk;
mod emulator;
mod serve;
mod stack;

use std::{
    env,
    io::{BufRead, BufReader},
    path::{Path, PathBuf},
    process::{Child, Command},
    thread,
    time::{Duration, Instant},
};

pub use client::{HTTP, User, list, named, names, order, text};
use reqwest::blocking::RequestBuilder;
pub use serve::Serve;
pub use stack::Stack;

/// The one user who is in the stack's admin group.
pub const ADMIN: &str = "dana";

/// Twenty made-up candidates.
pub const CANDIDATES: &str = include_str!("../candidates.csv");

/// A running Shortlist. The stack is shared, so each scenario has roles and people of its own.
pub trait Deployment {
    /// The API's address, with no `/` at its end.
    fn url(&self) -> String;
    /// Makes a request that of the named user.
    fn sign(&self, request: RequestBuilder, user: &str) -> RequestBuilder;
    /// Drops a file in the uploads bucket or folder.
    fn drop_file(&self, path: &str, bytes: &[u8]);
    /// Drops a file so that no event tells of it.
    fn drop_unnoticed(&self, path: &str, bytes: &[u8]);
    /// A file of the results bucket or folder.
    fn result(&self, path: &str) -> Option<Vec<u8>>;
    /// Overwrites such a file.
    fn spoil_result(&self, path: &str);
    /// Starts one run of the schedule.
    fn run_schedule(&self);
    /// Every file, object, old version and record, with its name.
    fn stored(&self) -> Vec<(String, Vec<u8>)>;
    /// Every line logged since the scenario began.
    fn log(&self) -> Vec<String>;
    /// Someone who calls the API.
    fn user<'a>(&'a self, name: &'a str) -> User<'a>;

    /// A file of the results, once it is there and satisfies `is_ready`.
    fn await_result(&self, path: &str, is_ready: &dyn Fn(&str) -> bool) -> String {
        eventually(path, || {
            self.result(path).map(|bytes| String::from_utf8(bytes).unwrap()).filter(|it| is_ready(it))
        })
    }

    /// The names of the stored things that hold `text`, in any case, in their name or their bytes.
    fn holders_of(&self, text: &str) -> Vec<String> {
        let holds =
            |bytes: &[u8]| bytes.windows(text.len()).any(|it| it.eq_ignore_ascii_case(text.as_bytes()));
        let stored = self.stored().into_iter();
        stored.filter(|(name, bytes)| holds(name.as_bytes()) || holds(bytes)).map(|(name, _)| name).collect()
    }

    /// A retry can hide a missing right or a bug from a scenario, but not from the log.
    fn assert_no_error_was_logged(&self) {
        let errors: Vec<_> = self.log().into_iter().filter(|line| line.contains("ERROR")).collect();
        assert!(errors.is_empty(), "{errors:#?}");
    }
}

/// Makes two tests of each scenario: one on `shortlist serve`, and one on the stack.
macro_rules! on_both {
    ($($scenario:ident),+ $(,)?) => {$(
        mod $scenario {
            use $crate::harness::{Deployment, Serve, Stack};

            fn run(deployment: &dyn Deployment) {
                super::$scenario(deployment);
                deployment.assert_no_error_was_logged();
            }

            #[test]
            fn on_serve() {
                run(&Serve::start());
            }

            #[test]
            fn on_the_stack() {
                run(&Stack::borrow());
            }
        }
    )+};
}
pub(crate) use on_both;

/// Asks until there is an answer. The limit is far beyond any real wait: it only ends a test that has failed.
#[track_caller]
pub fn eventually<T>(what: &str, mut ask: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(answer) = ask() {
            return answer;
        }
        assert!(start.elapsed() < Duration::from_secs(120), "gave up waiting for {what}");
        thread::sleep(Duration::from_millis(200));
    }
}

/// The repository.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// The built `shortlist` command.
pub fn shortlist() -> Command {
    Command::new(binary("shortlist"))
}

/// One of the workspace's programs.
pub fn binary(name: &str) -> PathBuf {
    let target = env::var_os("CARGO_TARGET_DIR").map_or("target".into(), PathBuf::from);
    let binary = root().join(target).join("release").join(name);
    assert!(binary.exists(), "{} is not built; run the tests with tests/run", binary.display());
    binary
}

/// What a server prints once it is ready. Empty if it ended instead.
fn first_line(server: &mut Child) -> String {
    let mut line = String::new();
    BufReader::new(server.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
    line.trim_end().into()
}
