"""Every method on both benchmarks, through `shortlist evaluate`."""

import json
import subprocess
from pathlib import Path
from typing import Any

from bench import word_vectors
from bench.setting import Setting, print_table

Figures = dict[str, Any]
BENCHMARKS = ["titles", "headlines"]
# The learners retrain from nothing each time, so all re-rank only after every so many decisions.
EVERY = 40


def run(setting: Setting) -> None:
    vectors = word_vectors.options(setting)
    methods = {
        "`tfidf`": ["--method=tfidf"],
        **{f"`{name}`": [f"--method={name}", *vectors] for name in ["word2vec", "glove", "fasttext"]},
        "`sbert`": ["--method=sbert"],
        **{f"`{name}`": [f"--method={name}", *vectors] for name in ["golf", "deep-ranknet", "lambdamart"]},
        "`lambdamart`, shared trees": ["--method=lambdamart", "--folds=5"],
        "`default`": ["--folds=5"],
    }
    folders = [setting.data / "benchmarks" / name for name in BENCHMARKS]
    measures = ["MAP", "NDCG@5", "reads", "MAP, taught", "reads, taught"]
    header = ["Method", *(f"{name} {measure}" for name in BENCHMARKS for measure in measures)]
    results = {
        name: [evaluate(setting, folder, options) for folder in folders] for name, options in methods.items()
    }
    results = {"Random order": [result["random"] for result in results["`default`"]], **results}
    print_table(
        header, [[name, *cells(titles), *cells(headlines)] for name, (titles, headlines) in results.items()]
    )


def evaluate(setting: Setting, folder: Path, options: list[str]) -> Figures:
    command: list[str | Path] = [setting.shortlist, "evaluate", folder, "--feedback=both", f"--every={EVERY}"]
    printed = subprocess.run([*command, "--format=json", *options], capture_output=True, check=True).stdout
    figures: Figures = json.loads(printed)
    return figures


def cells(taught: Figures) -> list[str]:
    # The first five are read before the first re-ranking, and the order after no star is the first one.
    first = taught.get("by_stars", [taught])[0]
    return [
        *(f"{first['map']:.3f}", f"{taught['ndcg_at_5']:.3f}", f"{first['reads_to_80']:,.0f}"),
        *(f"{taught['map']:.3f}", f"{taught['reads_to_80']:,.0f}"),
    ]
