"""`shortlist serve`, and a client of its API."""

import http.client
import json
import subprocess
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from bench.setting import Setting


class Refused(Exception):
    def __init__(self, status: int, detail: bytes) -> None:
        super().__init__(f"{status}: {detail.decode(errors='replace')}")
        self.status = status


class Client:
    """One connection, kept alive."""

    def __init__(self, url: str, headers: Mapping[str, str] | None = None) -> None:
        parts = urlsplit(url)
        self.connection = http.client.HTTPConnection(parts.netloc, timeout=120)
        self.prefix = parts.path.rstrip("/")
        self.headers = dict(headers or {})

    def send(self, method: str, path: str, body: bytes | None = None) -> bytes:
        self.connection.request(method, self.prefix + path, body, self.headers)
        answer = self.connection.getresponse()
        content = answer.read()
        if answer.status >= 400:
            raise Refused(answer.status, content)
        return content

    def call(self, method: str, path: str, body: object = None) -> dict[str, Any]:
        sent = None if body is None else json.dumps(body).encode()
        answer: dict[str, Any] = json.loads(self.send(method, path, sent))
        return answer

    def start_upload(self, role: str, file: Path) -> str:
        link = self.call("POST", f"/roles/{role}/uploads", {"name": file.name})
        url = urlsplit(link["url"])
        Client(f"http://{url.netloc}").send("PUT", f"{url.path}?{url.query}", file.read_bytes())
        return str(link["upload"])

    def await_upload(self, role: str, upload: str) -> None:
        """Returns once the upload's candidates are ranked."""
        start = time.perf_counter()
        while (receipt := self.call("GET", f"/roles/{role}/uploads/{upload}"))["state"] == "pending":
            time.sleep(min(0.5, 0.002 + (time.perf_counter() - start) / 100))
        if receipt["state"] != "done":
            raise RuntimeError(f"the upload ended as {receipt}")
        self.page(role, receipt["revision"])

    def upload(self, role: str, file: Path) -> None:
        self.await_upload(role, self.start_upload(role, file))

    def page(self, role: str, revision: int) -> dict[str, Any]:
        """The first page, of this revision or a later one."""
        while (page := self.call("GET", f"/roles/{role}/candidates?after={revision}"))["revision"] < revision:
            pass
        return page

    def decide(self, role: str, key: str, kind: str, seen: int | None = None) -> int:
        answer = self.call("PUT", f"/roles/{role}/candidates/{key}/decision", {"kind": kind, "seen": seen})
        return int(answer["revision"])


@dataclass(frozen=True)
class Server:
    url: str
    folder: Path
    process: Path


def megabytes(process: Path, field: str) -> float:
    """Linux's count of the memory of the process at /proc/ID: VmRSS now, or VmHWM at its peak."""
    lines = (process / "status").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith(field)) * 1024 / 1e6


@contextmanager
def serve(setting: Setting, name: str, *options: str) -> Iterator[Server]:
    folder = setting.scratch / name
    command: list[str | Path] = [setting.shortlist, "serve", "--port", "0", "--data", folder, *options]
    with (
        (setting.scratch / f"{name}.log").open("a") as log,
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log, text=True) as process,
    ):
        try:
            assert process.stdout is not None
            yield Server(process.stdout.readline().strip(), folder, Path(f"/proc/{process.pid}"))
        finally:
            process.kill()
