//! The emulator's process, and calls to its services.

use std::{
    collections::HashMap,
    path::PathBuf,
    process::{Child, Command, Stdio},
};

use aws_config::{BehaviorVersion, Region, SdkConfig};
use aws_sdk_s3::config::{Credentials, SharedCredentialsProvider};
use reqwest::{Method, blocking::RequestBuilder};
use serde_json::Value;
use shortlist_aws::Account;
use tokio::runtime::Runtime;

use super::{client::HTTP, first_line, root};

/// The emulator, with template.yaml deployed on it.
pub struct Emulator {
    /// It ends when its input does, which is when this process does, however that comes about.
    _process: Child,
    names: HashMap<String, String>,
    /// The product's own ports, with every right.
    pub account: Account,
    /// Runs them.
    pub runtime: Runtime,
}

impl Emulator {
    pub(super) fn start() -> Option<Self> {
        let mut command = Command::new(root().join("infra/emulate"));
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().ok()?;
        let names: HashMap<String, String> = serde_json::from_str(&first_line(&mut process)).ok()?;
        // Built by hand, with no chain of providers that could read a profile or ask a metadata service.
        let config = SdkConfig::builder()
            .behavior_version(BehaviorVersion::latest())
            .region(Region::new("us-east-1"))
            .credentials_provider(SharedCredentialsProvider::new(Credentials::new(
                "test", "test", None, None, "test",
            )))
            .endpoint_url(&names["Endpoint"])
            .build();
        Some(Self { _process: process, names, account: Account::new(&config), runtime: Runtime::new().ok()? })
    }

    /// An output of the stack, or the real name of one of its resources.
    pub fn name(&self, logical: &str) -> String {
        self.names[logical].clone()
    }

    /// All of those, as JSON.
    pub fn names(&self) -> String {
        serde_json::to_string(&self.names).unwrap()
    }

    /// A program whose AWS clients reach the emulator, and nothing else.
    pub fn client(&self, program: PathBuf) -> Command {
        let mut command = Command::new(program);
        command.env_clear().envs([
            ("AWS_ENDPOINT_URL", &*self.name("Endpoint")),
            ("AWS_ACCESS_KEY_ID", "test"),
            ("AWS_SECRET_ACCESS_KEY", "test"),
            ("AWS_DEFAULT_REGION", "us-east-1"),
            ("AWS_EC2_METADATA_DISABLED", "true"),
            ("AWS_CONFIG_FILE", "/dev/null"),
        ]);
        command
    }

    /// Whether no function is running.
    pub fn is_idle(&self) -> bool {
        HTTP.get(self.name("Endpoint") + "/_running").send().unwrap().text().unwrap() == "0"
    }

    /// A request to one of its services, which it tells apart by the scope of a signature that it does not check.
    pub fn request(&self, service: &str, method: Method, path: &str) -> RequestBuilder {
        let scope = format!("test/20270101/us-east-1/{service}/aws4_request");
        HTTP.request(method, format!("{}{path}", self.names["Endpoint"])).header(
            "authorization",
            format!("AWS4-HMAC-SHA256 Credential={scope}, SignedHeaders=host, Signature=0"),
        )
    }

    /// Calls an action of a service that speaks JSON.
    pub fn call(&self, service: &str, action: &str, input: Value) -> Value {
        let prefix = match service {
            "cognito-idp" => "AWSCognitoIdentityProviderService",
            "dynamodb" => "DynamoDB_20120810",
            "logs" => "Logs_20140328",
            "sqs" => "AmazonSQS",
            _ => panic!("{service} is not known to speak JSON"),
        };
        let request =
            self.request(service, Method::POST, "/").header("x-amz-target", format!("{prefix}.{action}"));
        let answer = request
            .header("content-type", "application/x-amz-json-1.1")
            .body(input.to_string())
            .send()
            .unwrap();
        assert!(answer.status().is_success(), "{action}: {}", answer.text().unwrap());
        answer.json().unwrap()
    }

    /// The `items` of every page of an action, whose answer's field `next` is the next request's `from`.
    pub fn pages(
        &self,
        service: &str,
        action: &str,
        mut input: Value,
        [items, next, from]: [&str; 3],
    ) -> Vec<Value> {
        let mut all = Vec::new();
        loop {
            let mut page = self.call(service, action, input.clone());
            all.append(page[items].as_array_mut().unwrap());
            if page[next].is_null() {
                return all;
            }
            input[from] = page[next].take();
        }
    }
}
