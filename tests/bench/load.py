"""32 recruiters decide and page on 8 roles while a large file arrives. Any error or lost decision raises."""

import random
import statistics
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from bench import pools
from bench.server import Client, Refused, megabytes, serve
from bench.setting import Setting, print_table
from bench.timing import Times, timed

JOBS = ["recruiter", "nurse", "accountant", "software engineer", "teacher", "chef", "lawyer", "electrician"]


@dataclass(frozen=True)
class Load:
    recruiters: int
    roles: int
    seconds: int
    first_rows: int
    arriving_rows: int


@dataclass
class Tally:
    times: Times = field(default_factory=lambda: defaultdict(list))
    decisions: Counter[tuple[str, str, str]] = field(default_factory=Counter)
    conflicts: int = 0


def run(setting: Setting) -> None:
    load = Load(recruiters=32, roles=8, seconds=300, first_rows=5_000, arriving_rows=100_000)
    with serve(setting, "data") as server, ThreadPoolExecutor(1) as thread:
        running = thread.submit(
            apply, setting, load, lambda user: Client(server.url, {"X-Shortlist-User": user})
        )
        memory = []
        while not running.done():
            time.sleep(30)
            memory.append(f"{megabytes(server.process, 'VmRSS'):.0f}")
        running.result()
    print(f"\nThe server's memory every 30 s, in MB: {', '.join(memory)}")
    if errors := [
        line for line in (setting.scratch / "data.log").read_text().splitlines() if "ERROR" in line
    ]:
        raise RuntimeError("\n".join(errors))


def apply(setting: Setting, load: Load, connect: Callable[[str], Client]) -> None:
    headlines = pools.headlines(setting.data, load.first_rows + load.arriving_rows, seed=9)
    first = pools.write_candidates(setting.scratch / "first.csv", headlines[: load.first_rows])
    arriving = pools.write_candidates(setting.scratch / "arriving.csv", headlines[load.first_rows :])
    roles = [job.replace(" ", "-") for job in JOBS[: load.roles]]
    for role, job in zip(roles, JOBS, strict=False):
        connect("sourcer").call("PUT", f"/roles/{role}", {"keywords": [job], "pool": "load"})
    connect("sourcer").upload(roles[0], first)

    end = time.monotonic() + load.seconds
    users = [(f"recruiter{number}", roles[number % len(roles)]) for number in range(load.recruiters)]
    with ThreadPoolExecutor(load.recruiters + 1) as threads:
        upload = threads.submit(timed_upload, connect("sourcer"), roles[0], arriving)
        tallies = list(threads.map(lambda pair: review(connect(pair[0]), pair[0], pair[1], end), users))
    acknowledged = sum((tally.decisions for tally in tallies), Counter())
    check_nothing_is_lost(connect("sourcer"), roles, acknowledged, len(headlines))

    rows = []
    for name in tallies[0].times:
        times = [each for tally in tallies for each in tally.times[name]]
        centiles = statistics.quantiles(times, n=100, method="inclusive")
        rows.append(
            [
                name,
                f"{len(times):,}",
                *(f"{it:.0f}" for it in [centiles[49], centiles[94], centiles[98], max(times)]),
            ]
        )
    print_table(["Milliseconds", "Requests", "Median", "95%", "99%", "Longest"], rows)
    conflicts = sum(tally.conflicts for tally in tallies)
    print(f"\n{acknowledged.total():,} decisions, none lost; {conflicts} told of a colleague's. No error.")
    print(f"The file of {load.arriving_rows:,} rows was ranked after {upload.result():.0f} s.")


def timed_upload(client: Client, role: str, file: Path) -> float:
    start = time.monotonic()
    client.upload(role, file)
    return time.monotonic() - start


def review(client: Client, user: str, role: str, end: float) -> Tally:
    """Decides about once a second, which is faster than anyone reads."""
    tally, chance, revision = Tally(), random.Random(user), 0
    while time.monotonic() < end:
        with timed(tally.times, "First page, with the decision in it"):
            path = f"/roles/{role}/candidates?status=shortlisted,below_cutoff"
            page = client.call("GET", f"{path}&after={revision}")
        with timed(tally.times, "Next page"):
            client.call("GET", f"{path}&cursor={page['next']}")
        time.sleep(chance.uniform(0.5, 1.5))
        key, kind = chance.choice(page["candidates"])["key"], chance.choice(["star", "reject"])
        try:
            with timed(tally.times, "Decision"):
                revision = client.decide(role, key, kind, seen=page["revision"])
            tally.decisions[role, user, key] += 1
        except Refused as refusal:
            if refusal.status != 409:
                raise
            tally.conflicts += 1
    return tally


def check_nothing_is_lost(
    client: Client, roles: list[str], acknowledged: Counter[tuple[str, str, str]], candidates: int
) -> None:
    logged: Counter[tuple[str, str, str]] = Counter()
    for role in roles:
        cursor = ""
        while True:
            history = client.call("GET", f"/roles/{role}/history?event=decision&limit=1000{cursor}")
            logged.update((role, entry["by"], entry["key"]) for entry in history["history"])
            if history["next"] is None:
                break
            cursor = f"&cursor={history['next']}"
        page = client.page(role, history["revision"])
        decided = len({key for of, _, key in acknowledged if of == role})
        if (page["total"], page["counts"]["starred"] + page["counts"]["rejected"]) != (candidates, decided):
            raise RuntimeError(f"{role} ends with {page['counts']}, after decisions on {decided}")
    if logged != acknowledged:
        raise RuntimeError(f"lost: {acknowledged - logged}; doubled: {logged - acknowledged}")
