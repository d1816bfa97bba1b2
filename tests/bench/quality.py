"""The ranking's quality, for docs/ranking.md. It also redraws that page's chart."""

import csv
import json
import random
import shutil
import subprocess
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from bench.setting import Setting, print_table

FOLDS = ["--folds", "4"]
WORDINGS = json.loads(Path(__file__).with_name("wordings.json").read_text(encoding="utf-8"))
CHART = Path(__file__).parents[2] / "docs" / "stars.svg"

Figures = dict[str, Any]


def run(setting: Setting) -> None:
    def evaluate(folder: Path, *options: str) -> Figures:
        command: list[str | Path] = [setting.shortlist, "evaluate", folder, "--format", "json", *options]
        figures: Figures = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
        return figures

    benchmarks = setting.data / "benchmarks"
    found = {
        (name, feedback): evaluate(benchmarks / name, "--feedback", feedback, *FOLDS)
        for name in ["titles", "headlines"]
        for feedback in ["stars", "both"]
    }
    # With no decision the order does not depend on the trained weights, so there is nothing to hold out.
    untaught = {name: evaluate(benchmarks / name) for name in ["titles", "headlines"]}
    rows = [[name, "none", *order(figures)] for name, figures in untaught.items()]
    rows += [[*names, *order(figures)] for names, figures in found.items()]
    print_table(["Benchmark", "Feedback", *ORDER], sorted(rows, key=lambda row: row[0], reverse=True))

    pools = []
    for name in untaught:
        both = found[name, "both"]
        pools += [[name, "as given", *cut(both)], [name, "after 20 decisions", *cut(both["after_20_reads"])]]
        pools += [[name, f"{pool['share_good']:.0%} good", *cut(pool)] for pool in both["pools"]]
    print_table(["Benchmark", "Pool", "Recall", "Pool kept", "Calibration error"], pools)

    made = [dressed(setting, name, templates) for name, templates in WORDINGS["dressings"].items()]
    rows = []
    for folder in [benchmarks / "titles", benchmarks / "headlines", *made, with_new_jobs(setting)]:
        both_methods = [evaluate(folder, "--method", method) for method in ["default", "sbert"]]
        rows.append([folder.name, *(f"{one['map']:.3f}, {one['reads_to_80']:.0f}" for one in both_methods)])
    print_table(["MAP and reads to 80%, no feedback", "Shortlist", "Cosine"], rows)

    CHART.write_text(chart({name: found[name, "stars"]["by_stars"] for name in untaught}), encoding="utf-8")


ORDER = ["MAP", "NDCG@5", "NDCG@10", "MRR", "Reads to 80%", "Reads to 95%"]


def order(figures: Figures) -> list[str]:
    shares = [f"{figures[name]:.3f}" for name in ["map", "ndcg_at_5", "ndcg_at_10", "mrr"]]
    return shares + [f"{figures[name]:.0f}" for name in ["reads_to_80", "reads_to_95"]]


def cut(figures: Figures) -> list[str]:
    recall = "" if figures["cutoff_recall"] is None else f"{figures['cutoff_recall']:.3f}"
    return [recall, f"{figures['pool_kept']:.1%}", f"{figures['calibration_error']:.3f}"]


def titles(setting: Setting) -> list[list[str]]:
    with (setting.data / "benchmarks/titles/candidates.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file))[1:]


def write(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    path.parent.mkdir(exist_ok=True)
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *rows])


def dressed(setting: Setting, name: str, templates: Sequence[str]) -> Path:
    """The titles benchmark, with each title put into one of `templates`."""
    choose = random.Random(0).choice
    folder = setting.scratch / name

    def dress(title: str) -> str:
        mottos = {"motto": choose(WORDINGS["mottos"]), "motto2": choose(WORDINGS["mottos"])}
        return choose(templates).format(title=title, employer=choose(WORDINGS["employers"]), **mottos)

    write(
        folder / "candidates.csv", ["id", "headline"], [(id_, dress(title)) for id_, title in titles(setting)]
    )
    for file in ["roles.csv", "relevant.csv"]:
        shutil.copyfile(setting.data / "benchmarks/titles" / file, folder / file)
    return folder


def with_new_jobs(setting: Setting) -> Path:
    """Roles that the taxonomies barely know, with their good titles among the benchmark's. Model-labelled."""
    roles: dict[str, list[str]] = WORDINGS["new jobs"]
    folder = setting.scratch / "new jobs"
    added = [title for wanted in roles.values() for title in wanted]
    pool = list(enumerate([title for _, title in titles(setting)] + added))
    write(folder / "candidates.csv", ["id", "headline"], pool)
    write(folder / "roles.csv", ["role", "keywords"], [(role, role) for role in roles])
    good = [(role, id_) for role, wanted in roles.items() for id_, title in pool if title in wanted]
    write(folder / "relevant.csv", ["role", "id"], good)
    return folder


def chart(curves: dict[str, list[Figures]]) -> str:
    """MAP and reads against the count of stars, side by side, as SVG."""
    marks = ['<rect width="760" height="270" fill="white"/>']
    panels = [
        (55, "map", "Mean average precision (higher is better)", 0.01, "{:.2f}"),
        (435, "reads_to_80", "Reads to find 80% (lower is better)", 5, "{:.0f}"),
    ]
    for left, measure, title, step, label in panels:
        values = [point[measure] for curve in curves.values() for point in curve]
        low, high = int(min(values) / step), int(max(values) / step) + 1
        marks.append(f'<text x="{left}" y="20" font-weight="bold">{title}</text>')
        marks.append(f'<text x="{left + 120}" y="260" text-anchor="middle">Stars given</text>')
        for tick in range(low, high + 1):
            y = 220 - 180 * (tick - low) / (high - low)
            marks.append(f'<path d="M{left} {y:.0f}h240" stroke="#ddd"/>')
            marks.append(
                f'<text x="{left - 8}" y="{y + 4:.0f}" text-anchor="end">{label.format(tick * step)}</text>'
            )
        marks += [
            f'<text x="{left + 24 * n}" y="240" text-anchor="middle">{n}</text>' for n in range(0, 11, 2)
        ]
        for (name, curve), colour in zip(curves.items(), ["#1f5fa8", "#b4500f"], strict=True):
            ys = [220 - 180 * (point[measure] / step - low) / (high - low) for point in curve]
            points = " ".join(f"{left + 24 * stars},{y:.1f}" for stars, y in enumerate(ys))
            marks.append(f'<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="2"/>')
            marks.append(f'<text x="{left + 246}" y="{ys[-1] + 4:.0f}" fill="{colour}">{name}</text>')
    opening = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 760 270" font-family="sans-serif" font-size="13">'
    return "\n".join([opening, *marks, "</svg>\n"])
