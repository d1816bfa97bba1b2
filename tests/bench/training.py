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
from pathlib import Path
from typing import Any

from bench.server import Client, serve
from bench.setting import Setting, print_table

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
    results = (line.partition(": ") for line in lines)
    return {subject: result for subject, _, result in results if not result.startswith("training needs")}


def trial(setting: Setting, name: str, reviewed: Mapping[int, Sequence[int]], roles: list[Role]) -> list[str]:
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
    verdicts = train(setting, name)
    print(*(f"{name}, {model}: {verdict}" for model, verdict in verdicts.items()), sep="\n", flush=True)
    gates = [verdicts.get(model, "-").partition(":")[0] for model in ("broad", "shared weights")]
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
    return [name, *gates, *(f"{a:.3f} to {b:.3f}" for a, b in zip(*means, strict=True))]


def run(setting: Setting) -> None:
    roles = labelled_roles(setting.data / "benchmarks/headlines")
    rows = []
    for seed in range(5):
        kinds = random.Random(seed).sample(roles, 30)
        broad = Role("broad", kinds[0].keywords, set().union(*(role.good for role in kinds)))
        rows.append(trial(setting, f"broad-{seed}", {0: [20, 80, 200, 300, 400]}, [broad]))
    even = dict.fromkeys(range(0, len(roles), 2), (3, 7, 20, 30))
    rows.append(trial(setting, "usual", even, roles))
    print_table(
        ["Case", "Own model", "Shared weights", "Average precision", "Brier score", "Good kept", "Pool kept"],
        rows,
    )
