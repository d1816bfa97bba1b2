"""What `shortlist train --data` does to rankings: a model that is promoted, and one that is turned down.

A simulated recruiter decides from the top of the list, by the labels of the `headlines` benchmark. All figures
are on candidates who were never decided on, so neither training nor the gate has seen them.
"""

import csv
import random
import shutil
import statistics
import subprocess
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from bench import pools
from bench.server import Client, serve
from bench.setting import Setting, print_table
from bench.timing import Times, timed

Row = dict[str, Any]
# The rounds of decisions after which a new role is measured.
NEW_ROLE = (2, 3)


@dataclass(frozen=True)
class Role:
    name: str
    keywords: list[str]
    good: set[str]


def labelled_roles(folder: Path) -> list[Role]:
    good = defaultdict(set)
    for row in csv.DictReader((folder / "relevant.csv").read_text(encoding="utf-8").splitlines()):
        good[row["role"]].add(row["id"])
    rows = csv.DictReader((folder / "roles.csv").read_text(encoding="utf-8").splitlines())
    return [Role(f"role-{row['role']}", [row["keywords"]], good[row["role"]]) for row in rows]


def two_files(setting: Setting) -> tuple[Path, Path]:
    """The benchmark's candidates, as the file that is reviewed and a third of them that come after training."""
    source = setting.data / "benchmarks/headlines/candidates.csv"
    header, *rows = source.read_text(encoding="utf-8").splitlines()
    first = [row for number, row in enumerate(rows) if number % 3]
    return setting.write_lines("first.csv", [header, *first]), setting.write_lines(
        "later.csv", [header, *rows[::3]]
    )


def undecided(client: Client, role: str) -> Iterator[Row]:
    revision = client.call("GET", f"/roles/{role}")["revision"]
    client.page(role, revision)
    path = f"/roles/{role}/candidates?limit=1000&status=shortlisted,below_cutoff"
    page = client.call("GET", path)
    yield from page["candidates"]
    while page["next"]:
        page = client.call("GET", f"{path}&cursor={page['next']}")
        yield from page["candidates"]


def decide(client: Client, role: str, verdicts: Sequence[tuple[Row, bool]]) -> None:
    lines = (f"{row['key']},{'star' if wanted else 'reject'}\n" for row, wanted in verdicts)
    client.send("POST", f"/roles/{role}/decisions", ("key,decision\n" + "".join(lines)).encode())


def review(client: Client, role: Role, rounds: Sequence[int]) -> None:
    """Each round decides on so many from the top."""
    client.call("PUT", f"/roles/{role.name}", {"keywords": role.keywords, "pool": "all"})
    for count in rounds:
        top = zip(range(count), undecided(client, role.name), strict=False)
        decide(client, role.name, [(row, row["id"] in role.good) for _, row in top])


def measure(client: Client, role: Role) -> list[float]:
    """Average precision, Brier score, and the shares of the good and of everyone on the shortlist."""
    rows = list(undecided(client, role.name))
    places = [place for place, row in enumerate(rows, 1) if row["id"] in role.good]
    kept = sum(row["status"] == "shortlisted" for row in rows)
    return [
        statistics.fmean(found / place for found, place in enumerate(places, 1)),
        statistics.fmean((row["fit"] - (row["id"] in role.good)) ** 2 for row in rows),
        statistics.fmean(place <= kept for place in places),
        kept / len(rows),
    ]


def train(setting: Setting, name: str) -> dict[str, str]:
    command: list[str | Path] = [setting.shortlist, "train", "--data", setting.scratch / name]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    return {subject: result for subject, _, result in (line.partition(": ") for line in lines)}


def trial(
    setting: Setting, name: str, reviewed: Mapping[int, Sequence[int]], roles: list[Role], subject: str
) -> list[str]:
    """Reviews some roles, trains, and measures the others, or the one role where there are no others."""
    measured = [role for number, role in enumerate(roles) if number not in reviewed] or roles
    first, later = two_files(setting)
    with serve(setting, name) as server:
        client = Client(server.url)
        client.call("PUT", "/roles/all", {"keywords": ["manager"]})
        client.upload("all", first)
        for number, rounds in reviewed.items():
            review(client, roles[number], rounds)
    shutil.copytree(setting.scratch / name, setting.scratch / f"{name}-untrained")
    verdict = train(setting, name)[subject]
    print(f"{name}: {verdict}", flush=True)
    means = []
    for store in (f"{name}-untrained", name):
        with serve(setting, store) as server:
            client = Client(server.url)
            client.upload("all", later)
            for role in measured if len(roles) > 1 else []:
                review(client, role, NEW_ROLE)
            means.append(
                [
                    statistics.fmean(each)
                    for each in zip(*(measure(client, it) for it in measured), strict=True)
                ]
            )
    return [name, verdict.partition(":")[0], *(f"{a:.3f} to {b:.3f}" for a, b in zip(*means, strict=True))]


def time_a_star(setting: Setting) -> None:
    """With and without the role's own model. The recruiter's taste is made up, so that one is promoted."""
    file = pools.write_candidates(setting.scratch / "large.csv", pools.headlines(setting.data, 100_000))
    with serve(setting, "large") as server:
        client = Client(server.url)
        client.call("PUT", "/roles/large", {"keywords": ["manager"]})
        client.upload("large", file)
        rows = list(islice(undecided(client, "large"), 10_000))
        sample = random.Random(0).sample(rows, 3_000)
        decide(client, "large", [(row, (row["reasons"]["occupation"] or "") < "m") for row in sample])
    shutil.copytree(setting.scratch / "large", setting.scratch / "large-untrained")
    if not (verdict := train(setting, "large")["large"]).startswith("promoted"):
        raise RuntimeError(f"there is no model to time: {verdict}")
    times: Times = defaultdict(list)
    with serve(setting, "large-untrained") as without, serve(setting, "large") as boosted:
        decided = {row["key"] for row in sample}
        for key in [row["key"] for row in rows if row["key"] not in decided][:10]:
            for name, server in {"Without": without, "With": boosted}.items():
                with timed(times, name):
                    Client(server.url).page("large", Client(server.url).decide("large", key, "star"))
    figures = [
        [name, f"{each[0]:.0f} ms", f"{statistics.median(each[1:]):.0f} ms"] for name, each in times.items()
    ]
    print_table(["Own model, 100,000 candidates", "First star to new page", "Later stars"], figures)


def run(setting: Setting) -> None:
    roles = labelled_roles(setting.data / "benchmarks/headlines")
    rows = []
    for seed in range(5):
        kinds = random.Random(seed).sample(roles, 30)
        broad = Role("broad", kinds[0].keywords, set().union(*(role.good for role in kinds)))
        rows.append(trial(setting, f"broad-{seed}", {0: [20, 80, 200, 300, 400]}, [broad], "broad"))
    even = dict.fromkeys(range(0, len(roles), 2), (3, 7, 20, 30))
    rows.append(trial(setting, "usual", even, roles, "shared weights"))
    print_table(["Case", "Gate", "Average precision", "Brier score", "Good kept", "Pool kept"], rows)
    time_a_star(setting)
