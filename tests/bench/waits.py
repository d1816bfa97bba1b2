"""How long each other thing takes that a user waits for."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from bench import pools
from bench.server import Client, serve
from bench.setting import Setting, print_table
from bench.timing import run_program

KEYWORDS = "human resources manager"
SIZES = [10_000, 100_000]
# Those that need no file of word vectors.
METHODS = ["tfidf", "sbert", "golf", "lambdamart", "deep-ranknet"]


def run(setting: Setting) -> None:
    columns = []
    for size in SIZES:
        headlines = pools.headlines(setting.data, size + 100, seed=9)
        file = pools.write_candidates(setting.scratch / "pool.csv", headlines[:size])
        larger = pools.write_candidates(setting.scratch / "larger.csv", headlines)
        columns.append(commands(setting, file) | requests(setting, file, larger, f"data{size}"))
    rows = [[name, *(f"{column[name]:.2f}" for column in columns)] for name in columns[0]]
    print_table(["Seconds, on all cores", *(f"{size:,} candidates" for size in SIZES)], rows)
    methods(setting)


def methods(setting: Setting) -> None:
    file = pools.write_candidates(
        setting.scratch / "pool.csv", pools.headlines(setting.data, SIZES[0], seed=9)
    )
    rank: list[str | Path] = ["rank", file, "--role", KEYWORDS, "--star", "1", "--reject", "2", "--method"]
    arguments = {f"`rank --method {name}`": [*rank, name] for name in METHODS}
    arguments["`evaluate`"] = ["evaluate", setting.data / "benchmarks/headlines", "--feedback", "both"]
    costs = {name: run_program([setting.shortlist, *rest]) for name, rest in arguments.items()}
    print_table(
        ["Command", "CPU seconds"], [[name, f"{cost.cpu_seconds:.2f}"] for name, cost in costs.items()]
    )


def commands(setting: Setting, file: Path) -> dict[str, float]:
    arguments: dict[str, list[str | Path]] = {
        "`inspect`": ["inspect", file],
        "`report`": [
            "report",
            file,
            "--role",
            KEYWORDS,
            "--star",
            "1",
            "--out",
            setting.scratch / "report.html",
        ],
    }
    return {name: run_program([setting.shortlist, *rest]).wall_seconds for name, rest in arguments.items()}


def requests(setting: Setting, file: Path, larger: Path, folder: str) -> dict[str, float]:
    with serve(setting, folder) as server:
        client = Client(server.url)
        client.call("PUT", "/roles/hr", {"keywords": [KEYWORDS]})

        def new_role() -> None:
            role = client.call("PUT", "/roles/nurses", {"keywords": ["nurse"], "pool": "hr"})
            client.page("nurses", role["revision"])

        def erase() -> None:
            key = client.page("hr", 0)["candidates"][0]["key"]
            number = client.call("DELETE", f"/candidates/{key}")["erasure"]
            while client.call("GET", f"/erasures/{number}")["state"] != "done":
                time.sleep(0.01)

        get = partial(client.send, "GET")
        work: dict[str, Callable[[], object]] = {
            "Upload, until ranked": partial(client.upload, "hr", file),
            "The same rows and 100 new ones": partial(client.upload, "hr", larger),
            "A new role on the pool": new_role,
            "Export everyone as CSV": partial(get, "/roles/hr/export?status=all"),
            "Export everyone as XLSX": partial(get, "/roles/hr/export?status=all&format=xlsx"),
            "The role's report": partial(get, "/roles/hr/report"),
            "Search every pool": partial(get, "/candidates?q=payroll+halcyon"),
            "Erase, until the receipt is done": erase,
        }
        return {name: seconds(do) for name, do in work.items()}


def seconds(do: Callable[[], object]) -> float:
    start = time.perf_counter()
    do()
    return time.perf_counter() - start
