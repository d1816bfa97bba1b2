"""From a file to its ranking, through each interface, beside a script on pandas."""

import sys
import time
from collections.abc import Callable
from functools import partial
from itertools import count
from pathlib import Path

from bench import peers, pools
from bench.server import Client, serve
from bench.setting import Setting, print_table
from bench.timing import ONE_THREAD, best_in_turns, run_program

KEYWORDS = ["aspiring human resources", "seeking human resources"]
servers = count()


def run(setting: Setting) -> None:
    model = peers.prepare_onnx_int8(setting.cache)
    large = pools.write_candidates(
        setting.scratch / "large.csv", pools.headlines(setting.data, 10_000, seed=9)
    )
    small = setting.data / "potential-talents/candidates.csv"
    rows = []
    for label, file, engines, rounds in [
        ("104 rows", small, ["onnx"], 7),
        ("10,000 rows", large, ["onnx", "sentence-transformers"], 2),
    ]:
        ours: dict[str, Callable[[], float]] = {
            "`rank`": partial(by_command, setting, file),
            "HTTP upload": partial(by_server, setting, file, over_http=True),
            "drop folder": partial(by_server, setting, file, over_http=False),
        }
        theirs = {engine: partial(by_script, setting, engine, model, file) for engine in engines}
        seconds = best_in_turns(ours | theirs, rounds)
        for way in ours:
            ratios = [f"{seconds[it] / seconds[way]:.1f}x ({seconds[it]:.2f} s)" for it in engines]
            rows.append([label, way, f"{seconds[way]:.2f} s", *ratios, *["-"] * (2 - len(ratios))])
    print_table(["File", "Through", "Shortlist", "To ONNX Runtime int8", "To sentence-transformers"], rows)


def by_command(setting: Setting, file: Path) -> float:
    """With a star, a rejection, a filter and a reason for every row, none of which the script has."""
    roles = [word for phrase in KEYWORDS for word in ("--role", phrase)]
    features = ["--star", "89", "--reject", "2", "--min-connections", "5", "--location", "United States"]
    out = setting.scratch / "ours.csv"
    return run_program(
        [setting.shortlist, "rank", file, *roles, *features, "--threads", "1", "--out", out]
    ).wall_seconds


def by_server(setting: Setting, file: Path, over_http: bool) -> float:
    """On a server that is running and has never seen the file, until the ranking can be read."""
    with serve(setting, f"data{next(servers)}", "--threads", "1") as server:
        client = Client(server.url)
        client.page("hr", client.call("PUT", "/roles/hr", {"keywords": KEYWORDS})["revision"])
        (server.folder / "uploads/hr").mkdir()
        start = time.perf_counter()
        if over_http:
            client.upload("hr", file)
        else:
            (server.folder / "uploads/hr/file.csv").write_bytes(file.read_bytes())
            client.page("hr", 2)
        return time.perf_counter() - start


def by_script(setting: Setting, engine: str, model: Path, file: Path) -> float:
    script = [sys.executable, "-m", "bench.ranking_peer", engine]
    return run_program(
        [*script, model, file, setting.scratch / "theirs.csv", *KEYWORDS], ONE_THREAD
    ).wall_seconds
