//! The real template and the real binaries, on the emulator.

use std::{
    cell::RefCell,
    collections::HashMap,
    ops::Deref,
    sync::{LazyLock, Mutex, MutexGuard, PoisonError},
    thread,
    time::{Duration, SystemTime, UNIX_EPOCH},
};

use reqwest::{Method, blocking::RequestBuilder};
use serde_json::{Value, json};
use shortlist_service::ports::{Drops, Objects};

use super::{ADMIN, Deployment, User, emulator::Emulator, eventually, root, text};

static EMULATOR: LazyLock<Option<Emulator>> = LazyLock::new(Emulator::start);
/// Each user's token. Its lock also gives the stack to one test at a time, as tests switch its events off.
static TOKENS: LazyLock<Mutex<HashMap<String, String>>> = LazyLock::new(Mutex::default);

/// One test's turn on the stack.
pub struct Stack {
    emulator: &'static Emulator,
    tokens: RefCell<MutexGuard<'static, HashMap<String, String>>>,
    since_millisecond: u64,
}

impl Stack {
    /// Waits for the stack, and deploys it if no test has.
    pub fn borrow() -> Self {
        Self::on(&EMULATOR, &TOKENS)
    }

    /// Deploys a stack that no other test uses.
    pub fn own() -> Self {
        Self::on(Box::leak(Box::new(Emulator::start())), Box::leak(Box::default()))
    }

    fn on(emulator: &'static Option<Emulator>, tokens: &'static Mutex<HashMap<String, String>>) -> Self {
        let emulator = emulator.as_ref().expect("infra/emulate failed, and says why above");
        let tokens = RefCell::new(tokens.lock().unwrap_or_else(PoisonError::into_inner));
        let since_millisecond = SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_millis() as u64;
        Self { emulator, tokens, since_millisecond }
    }

    /// The sample event of that name.
    pub fn sample(name: &str) -> Value {
        serde_json::from_slice(&std::fs::read(root().join(format!("events/{name}.json"))).unwrap()).unwrap()
    }

    /// Runs a function on an event, and gives its answer or its error.
    pub fn invoke(&self, function: &str, event: &Value) -> Result<Value, Value> {
        let path = format!("/2015-03-31/functions/{}/invocations", self.name(function));
        let answer = self
            .request("lambda", Method::POST, &path)
            .json(event)
            .send()
            .unwrap()
            .error_for_status()
            .unwrap();
        let failed = answer.headers().contains_key("x-amz-function-error");
        let payload = serde_json::from_slice(&answer.bytes().unwrap()).unwrap_or_default();
        if failed { Err(payload) } else { Ok(payload) }
    }

    /// What feeds a function that polls, `Embed` or `Retrain`.
    pub fn event_source(&self, function: &str) -> Value {
        let path = format!("/2015-03-31/event-source-mappings?FunctionName={}", self.name(function));
        let mut mappings: Value = self.request("lambda", Method::GET, &path).send().unwrap().json().unwrap();
        mappings["EventSourceMappings"][0].take()
    }

    /// Holds back such a function's events, until the answer is dropped.
    pub fn pause(&self, function: &str) -> impl Drop {
        let path =
            format!("/2015-03-31/event-source-mappings/{}", text(&self.event_source(function)["UUID"]));
        let enable = move |enabled: bool| {
            let request = self.request("lambda", Method::PUT, &path).json(&json!({"Enabled": enabled}));
            request.send().unwrap().error_for_status().unwrap();
        };
        enable(false);
        // Twice, as the emulator may have taken a batch and not yet started a function for it.
        for _ in 0..2 {
            thread::sleep(Duration::from_millis(200));
            eventually("the functions to end", || self.is_idle().then_some(()));
        }
        Finally(move || enable(true))
    }

    /// Has S3 tell no one of dropped files, until the answer is dropped.
    pub fn lose_drop_events(&self) -> impl Drop {
        let path = format!("/{}?notification", self.name("UploadsBucket"));
        let deployed = self.request("s3", Method::GET, &path).send().unwrap().text().unwrap();
        let set = move |xml: &str| {
            self.request("s3", Method::PUT, &path)
                .body(xml.to_owned())
                .send()
                .unwrap()
                .error_for_status()
                .unwrap();
        };
        set("<NotificationConfiguration/>");
        Finally(move || {
            // The emulator looks at the notification a moment after it has stored a file.
            thread::sleep(Duration::from_millis(300));
            set(&deployed);
        })
    }

    /// The line of metrics that ends each invocation of a function, since the test began.
    pub fn reports(&self, function: &str) -> Vec<Value> {
        let lines = self.log().into_iter().filter_map(|line| serde_json::from_str::<Value>(&line).ok());
        lines.filter(|line| line["_aws"].is_object() && line["function"] == self.name(function)).collect()
    }

    /// Adds a user and signs them in, as docs/deploying.md does.
    fn sign_in(&self, user: &str) -> String {
        const PASSWORD: &str = "only for the emulator";
        let cognito = |action, mut input: Value| {
            (input["UserPoolId"], input["Username"]) = (self.name("UserPool").into(), user.into());
            self.call("cognito-idp", action, input);
        };
        cognito("AdminCreateUser", json!({"TemporaryPassword": PASSWORD, "MessageAction": "SUPPRESS"}));
        cognito("AdminSetUserPassword", json!({"Password": PASSWORD, "Permanent": true}));
        if user == ADMIN {
            cognito("AdminAddUserToGroup", json!({"GroupName": "admin"}));
        }
        let input = json!({
            "ClientId": self.name("UserPoolClient"),
            "AuthFlow": "USER_PASSWORD_AUTH",
            "AuthParameters": {"USERNAME": user, "PASSWORD": PASSWORD},
        });
        self.call("cognito-idp", "InitiateAuth", input)["AuthenticationResult"]["AccessToken"]
            .as_str()
            .unwrap()
            .into()
    }

    fn put(&self, bucket: &str, path: &str, bytes: &[u8]) {
        self.runtime
            .block_on(self.account.bucket(self.name(bucket)).put(path, bytes.to_vec().into()))
            .unwrap();
    }
}

impl Drop for Stack {
    fn drop(&mut self) {
        if thread::panicking() {
            self.log().iter().filter(|line| line.contains("ERROR")).for_each(|line| eprintln!("{line}"));
        }
    }
}

impl Deref for Stack {
    type Target = Emulator;

    fn deref(&self) -> &Emulator {
        self.emulator
    }
}

impl Deployment for Stack {
    fn url(&self) -> String {
        self.name("Url")
    }

    fn sign(&self, request: RequestBuilder, user: &str) -> RequestBuilder {
        request.bearer_auth(self.tokens.borrow_mut().entry(user.into()).or_insert_with(|| self.sign_in(user)))
    }

    fn user<'a>(&'a self, name: &'a str) -> User<'a> {
        User { deployment: self, name }
    }

    fn drop_file(&self, path: &str, bytes: &[u8]) {
        self.put("UploadsBucket", path, bytes);
    }

    fn drop_unnoticed(&self, path: &str, bytes: &[u8]) {
        let _lost = self.lose_drop_events();
        self.drop_file(path, bytes);
    }

    fn result(&self, path: &str) -> Option<Vec<u8>> {
        self.runtime
            .block_on(self.account.bucket(self.name("ResultsBucket")).get(path, None))
            .unwrap()
            .map(Vec::from)
    }

    fn spoil_result(&self, path: &str) {
        self.put("ResultsBucket", path, b"spoiled");
    }

    fn run_schedule(&self) {
        self.invoke("Rerank", &Self::sample("rerank")).unwrap();
    }

    fn stored(&self) -> Vec<(String, Vec<u8>)> {
        let scan = json!({"TableName": self.name("Table")});
        let items = self.pages("dynamodb", "Scan", scan, ["Items", "LastEvaluatedKey", "ExclusiveStartKey"]);
        let record = |item: &Value| {
            (format!("Table/{}/{}", item["pk"]["S"], item["sk"]["S"]), item.to_string().into())
        };
        let mut stored: Vec<_> = items.iter().map(record).collect();
        self.runtime.block_on(async {
            // Read version by version, so that this would see it if one of them began to keep old ones.
            for name in ["UploadsBucket", "DataBucket", "ResultsBucket"] {
                let bucket = self.account.drop_bucket(self.name(name));
                for file in bucket.list().await.unwrap() {
                    let bytes = bucket.read(&file).await.unwrap().unwrap_or_default();
                    stored.push((format!("{name}/{}", file.path), bytes.into()));
                }
            }
        });
        stored
    }

    fn log(&self) -> Vec<String> {
        let input = json!({"logGroupName": self.name("FunctionLogs"), "startTime": self.since_millisecond});
        let events = self.pages("logs", "FilterLogEvents", input, ["events", "nextToken", "nextToken"]);
        events.iter().flat_map(|event| event["message"].as_str().unwrap().lines()).map(Into::into).collect()
    }
}

/// Puts the stack back as it was, also when a test fails.
struct Finally<F: FnMut()>(F);

impl<F: FnMut()> Drop for Finally<F> {
    fn drop(&mut self) {
        self.0();
    }
}
