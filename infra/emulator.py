"""Runs ministack on a free loopback port, with IAM enforced, and deploys the real template on it."""

import asyncio
import json
import logging
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
import zipfile
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any

import boto3
import deployed

ROOT = Path(__file__).resolve().parent.parent
STACK = "shortlist"

Receive = Callable[[], Awaitable[dict[str, Any]]]
Send = Callable[[dict[str, Any]], Awaitable[None]]


def isolate(port: int, folder: Path) -> None:
    """Points every AWS client of this process and its children at the emulator, and at nothing else."""
    for name in [name for name in os.environ if name.startswith("AWS_")]:
        del os.environ[name]
    os.environ.update(
        AWS_ENDPOINT_URL=f"http://127.0.0.1:{port}",
        AWS_ACCESS_KEY_ID="test",
        AWS_SECRET_ACCESS_KEY="test",
        AWS_DEFAULT_REGION="us-east-1",
        AWS_EC2_METADATA_DISABLED="true",
        AWS_CONFIG_FILE=os.devnull,
        AWS_SHARED_CREDENTIALS_FILE=os.devnull,
        NO_PROXY="127.0.0.1,localhost",
        no_proxy="127.0.0.1,localhost",
        SAM_CLI_TELEMETRY="0",
        AUTH="true",
        GATEWAY_PORT=str(port),
        IOT_MTLS_ENABLED="0",
        SFTP_ENABLED="0",
        DOCKER_HOST=f"unix://{folder}/no-docker.sock",
        LOG_LEVEL="ERROR",
        TMPDIR=str(folder),
    )
    tempfile.tempdir = str(folder)


def package(binaries: Path, folder: Path) -> None:
    """Lays out the template and its packages in `folder`. SAM takes a zip as it is, so none is compressed."""
    shutil.copy(ROOT / "template.yaml", folder)
    model = folder / "model"
    subprocess.run([binaries / "shortlist", "model", "--out", model], check=True, stdout=sys.stderr)
    (folder / "dist").mkdir()
    for function in map(str.lower, deployed.FUNCTIONS):
        with zipfile.ZipFile(folder / "dist" / function, "w") as archive:
            archive.write(binaries / function, "bootstrap")
            if function == "embed":
                for file in sorted(model.rglob("*")):
                    archive.write(file, file.relative_to(folder))


def deploy(folder: Path) -> dict[str, str]:
    """Deploys the stack, and gives its outputs and the names of its resources."""
    command = [f"{ROOT}/.tools/sam/bin/sam", "deploy", "--stack-name", STACK, "--resolve-s3"]
    # A schedule that never comes due by itself, so that it repairs nothing behind a test's back.
    parameters = ["AlarmEmail=alarms@example.com", 'Schedule="rate(365 days)"']
    sam = subprocess.run(
        [*command, "--capabilities", "CAPABILITY_IAM", "--parameter-overrides", *parameters],
        cwd=folder,
        env={**os.environ, "SAM_CLI_POLL_DELAY": "0.5"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        check=False,
    )
    if sam.returncode != 0:
        raise SystemExit(f"sam deploy failed:\n{sam.stdout}{sam.stderr}")

    stack = deployed.parts(STACK)
    # ministack leaves a number parameter as text, on which its own poller then fails.
    aws_lambda = boto3.client("lambda")
    (source,) = aws_lambda.list_event_source_mappings(FunctionName=stack["Embed"])["EventSourceMappings"]
    scaling = {name: int(number) for name, number in source["ScalingConfig"].items()}
    aws_lambda.update_event_source_mapping(UUID=source["UUID"], ScalingConfig=scaling)

    endpoint = os.environ["AWS_ENDPOINT_URL"]
    # The output's own host name, under .localhost, does not resolve everywhere.
    return stack | {"Endpoint": endpoint, "Url": f"{endpoint}/_aws/execute-api/{stack['Api']}"}


async def wait_for_end_of_input() -> None:
    loop, ended = asyncio.get_running_loop(), asyncio.Event()

    def read() -> None:
        while os.read(sys.stdin.fileno(), 4096):
            pass
        loop.call_soon_threadsafe(ended.set)

    # A daemon, so that Ctrl-C does not wait for it.
    threading.Thread(target=read, daemon=True).start()
    await ended.wait()


def recording(receive: Receive, bodies: list[bytes]) -> Receive:
    """Passes a request on, and adds its body to `bodies`."""
    place = len(bodies)
    bodies.append(b"")

    async def record() -> dict[str, Any]:
        message = await receive()
        bodies[place] += message.get("body", b"")
        return message

    return record


async def run(listener: socket.socket, folder: Path) -> None:
    # Imported only now, as ministack reads its settings when it is imported.
    from hypercorn.asyncio import serve
    from hypercorn.config import Config
    from ministack.app import app
    from ministack.core import lambda_runtime

    submitted: list[bytes] = []
    own_answers: dict[str, Callable[[], bytes]] = {
        # For a test that must know that no function is still at work.
        "/_running": lambda: b"%d" % lambda_runtime.workers_in_use(),
        # The requests to Batch's SubmitJob, of which ministack keeps only a part.
        "/_submitted": lambda: b"[%s]" % b",".join(submitted),
    }

    async def front(scope: dict[str, Any], receive: Receive, send: Send) -> None:
        if answer := own_answers.get(scope.get("path", "")):
            await send({"type": "http.response.start", "status": 200})
            await send({"type": "http.response.body", "body": answer()})
            return
        if scope.get("path") == "/v1/submitjob":
            receive = recording(receive, submitted)
        # The buckets refuse plain HTTP, and ministack's own TLS mode cannot check a JWT. So a request counts
        # as having come through a TLS proxy, unless its X-Forwarded-Proto says otherwise.
        await app({**scope, "scheme": "https"}, receive, send)

    async def use() -> None:
        # SAM reports what goes wrong with the deployment.
        logging.disable()
        print(json.dumps(await asyncio.to_thread(deploy, folder)), flush=True)
        logging.disable(logging.NOTSET)
        await wait_for_end_of_input()
        # Open connections are about to be cut, and each would be logged as an error.
        logging.disable()

    config = Config()
    config.bind = [f"fd://{listener.detach()}"]
    config.loglevel = "WARNING"
    config.keep_alive_timeout = 600
    config.graceful_timeout = 0
    try:
        await serve(front, config, shutdown_trigger=use, mode="asgi")
    finally:
        lambda_runtime.reset()


def main() -> None:
    binaries = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory(prefix="shortlist-emulator-") as name:
        folder = Path(name)
        package(binaries, folder)
        listener = socket.create_server(("127.0.0.1", 0))
        isolate(listener.getsockname()[1], folder)
        asyncio.run(run(listener, folder))


if __name__ == "__main__":
    main()
