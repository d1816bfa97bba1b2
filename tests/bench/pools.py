"""Texts and candidate files to measure on. They are distinct, so that removing duplicates flatters no one."""

import csv
import random
from pathlib import Path

# With the data folder's titles, these come to about 16 tokens, as real headlines do.
SHAPES = [
    "{title} at {employer} | {other}",
    "{title} and {other} at {employer}, {place}",
    "Experienced {title} | {other} | {motto}",
    "Aspiring {title}, now {other} at {employer}",
    "{title} at {employer} - {motto}",
    "Former {other} seeking a role as {title} in {place}",
]
NAMES = [
    "Alder",
    "Brightwater",
    "Castell",
    "Dunmore",
    "Everline",
    "Foxglove",
    "Granite",
    "Halcyon",
    "Ironwood",
]
TRADES = ["Bank", "Health", "Logistics", "Labs", "University", "Foods", "Energy", "Group", "Systems"]
PLACES = ["Houston, Texas", "Toronto", "Greater London", "Berlin", "Chicago", "Izmir", "Sydney", "New York"]
MOTTOS = ["Open to work", "People first", "Helping teams grow", "Always learning", "Speaker and mentor"]


def all_titles(data: Path) -> list[str]:
    lines = (data / "job-titles/titles.txt").read_text(encoding="utf-8").splitlines()
    return list({line.strip().lower(): line.strip() for line in lines if line.strip()}.values())


def titles(data: Path, count: int, seed: int = 0) -> list[str]:
    return random.Random(seed).sample(all_titles(data), count)


def headlines(data: Path, count: int, seed: int = 0) -> list[str]:
    """Made-up headlines. For one seed, a smaller pool is the start of a larger one."""
    choose = random.Random(seed).choice
    jobs = all_titles(data)
    made: dict[str, None] = {}
    while len(made) < count:
        employer = f"{choose(NAMES)} {choose(TRADES)}"
        headline = choose(SHAPES).format(
            title=choose(jobs),
            other=choose(jobs),
            employer=employer,
            place=choose(PLACES),
            motto=choose(MOTTOS),
        )
        made[headline] = None
    return list(made)


def real_headlines(data: Path) -> list[str]:
    """The 104 sourced rows, repeats and all."""
    with (data / "potential-talents/candidates.csv").open(encoding="utf-8-sig", newline="") as file:
        return [" ".join(row["job_title"].split()) for row in csv.DictReader(file)]


def write_candidates(path: Path, texts: list[str], seed: int = 0) -> Path:
    """A candidate file with the columns of the sourced one."""
    chance = random.Random(seed)
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["id", "job_title", "location", "connection", "fit"])
        for number, text in enumerate(texts, start=1):
            connections = chance.randrange(700)
            writer.writerow(
                [number, text, chance.choice(PLACES), "500+" if connections >= 500 else connections, ""]
            )
    return path
