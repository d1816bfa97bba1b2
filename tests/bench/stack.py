"""The real template on the emulator, with what its functions' processes and logs say of them."""

import json
import os
import socket
import subprocess
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import boto3

from bench.server import Client
from bench.setting import Setting

ROOT = Path(__file__).resolve().parents[2]
FUNCTIONS = ["Ingest", "Embed", "Retrain", "Query", "Command", "Rerank"]
PASSWORD = "only for the emulator"


class Stack:
    def __init__(self, names: dict[str, str], process_id: int) -> None:
        self.names, self.process_id = names, process_id
        os.environ["AWS_EC2_METADATA_DISABLED"] = "true"
        session = boto3.Session("test", "test", region_name="us-east-1")
        self.aws: dict[str, Any] = {
            service: session.client(service, endpoint_url=names["Endpoint"])
            for service in ["s3", "lambda", "logs", "cognito-idp"]
        }
        self.tokens: dict[str, str] = {}
        # The emulator has only this machine's cores to share out.
        (source,) = self.aws["lambda"].list_event_source_mappings(FunctionName=names["Embed"])[
            "EventSourceMappings"
        ]
        scaling = {"MaximumConcurrency": max(2, os.cpu_count() or 2)}
        self.aws["lambda"].update_event_source_mapping(UUID=source["UUID"], ScalingConfig=scaling)

    def connect(self, name: str) -> Client:
        if name not in self.tokens:
            cognito, user = self.aws["cognito-idp"], {"UserPoolId": self.names["UserPool"], "Username": name}
            cognito.admin_create_user(**user, TemporaryPassword=PASSWORD, MessageAction="SUPPRESS")
            cognito.admin_set_user_password(**user, Password=PASSWORD, Permanent=True)
            self.tokens[name] = cognito.initiate_auth(
                ClientId=self.names["UserPoolClient"],
                AuthFlow="USER_PASSWORD_AUTH",
                AuthParameters={"USERNAME": name, "PASSWORD": PASSWORD},
            )["AuthenticationResult"]["AccessToken"]
        return Client(self.names["Url"], {"Authorization": f"Bearer {self.tokens[name]}"})

    def invoke(self, function: str, event: bytes) -> None:
        self.aws["lambda"].invoke(FunctionName=self.names[function], Payload=event)["Payload"].read()

    def cold_start(self, function: str, binary: Path, package: Path) -> float:
        """The seconds from starting a function's process until it asks for an event, as Lambda counts its start."""
        settings = self.aws["lambda"].get_function_configuration(FunctionName=self.names[function])
        with socket.create_server(("127.0.0.1", 0)) as runtime:
            runtime.settimeout(30)
            environment = settings["Environment"]["Variables"] | {
                "AWS_LAMBDA_RUNTIME_API": f"127.0.0.1:{runtime.getsockname()[1]}",
                "AWS_LAMBDA_FUNCTION_NAME": self.names[function],
                "AWS_LAMBDA_FUNCTION_MEMORY_SIZE": str(settings["MemorySize"]),
                "AWS_LAMBDA_FUNCTION_VERSION": "$LATEST",
                "LAMBDA_TASK_ROOT": str(package),
                "AWS_ENDPOINT_URL": self.names["Endpoint"],
                "AWS_ACCESS_KEY_ID": "test",
                "AWS_SECRET_ACCESS_KEY": "test",
                "AWS_REGION": "us-east-1",
                "AWS_EC2_METADATA_DISABLED": "true",
            }
            start = time.perf_counter()
            with subprocess.Popen([binary], env=environment, cwd=package) as process:
                try:
                    _connection = runtime.accept()
                    return time.perf_counter() - start
                finally:
                    process.kill()

    def await_idle(self) -> None:
        """Returns once no function has run for longer than the emulator takes to poll."""
        quiet = 0
        while quiet < 25:
            time.sleep(0.1)
            quiet = quiet + 1 if Client(self.names["Endpoint"]).send("GET", "/_running") == b"0" else 0

    def log(self) -> list[str]:
        pages = (
            self.aws["logs"]
            .get_paginator("filter_log_events")
            .paginate(logGroupName=self.names["FunctionLogs"])
        )
        return [line for page in pages for event in page["events"] for line in event["message"].splitlines()]

    def usage(self) -> defaultdict[str, Counter[str]]:
        """So far, for each function: its invocations, their requests, and its living processes' CPU time."""
        usage: defaultdict[str, Counter[str]] = defaultdict(Counter)
        logical = {self.names[function]: function for function in FUNCTIONS}
        for report in (json.loads(line) for line in self.log() if line.startswith('{"_aws"')):
            usage[logical[report["function"]]].update(report["requests"], invocations=1)
        for function, folder in self.processes():
            ticks = sum(map(int, (folder / "stat").read_text().rpartition(")")[2].split()[11:13]))
            usage[function].update(cpu_ms=ticks * 1000 // os.sysconf("SC_CLK_TCK"))
        return usage

    def processes(self) -> Iterator[tuple[str, Path]]:
        """The emulator's children, each with its function and its folder under /proc."""
        for children in Path(f"/proc/{self.process_id}/task").glob("*/children"):
            with suppress(FileNotFoundError, ProcessLookupError):
                for folder in (Path("/proc", child) for child in children.read_text().split()):
                    variables = (folder / "environ").read_text().split("\0")
                    for function in FUNCTIONS:
                        if f"AWS_LAMBDA_FUNCTION_NAME={self.names[function]}" in variables:
                            yield function, folder


@contextmanager
def deployed(setting: Setting) -> Iterator[Stack]:
    """Needs the functions beside the CLI, as `cargo build --release --workspace` leaves them."""
    environment = os.environ | {"CARGO_TARGET_DIR": str(setting.shortlist.parents[1])}
    pipe = subprocess.PIPE
    with subprocess.Popen([ROOT / "infra/emulate"], stdin=pipe, stdout=pipe, env=environment) as emulator:
        assert emulator.stdout is not None
        yield Stack(
            json.loads(emulator.stdout.readline() or sys.exit("the emulator did not start")), emulator.pid
        )
