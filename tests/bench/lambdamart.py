"""LambdaMART against LightGBM's LGBMRanker, on the features and folds that `shortlist train` writes as Parquet."""

import json
import os
import subprocess
import time
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from lightgbm import LGBMRanker
from sklearn.metrics import ndcg_score

from bench import word_vectors
from bench.deep import cpu_seconds
from bench.setting import Setting, print_table
from bench.timing import ONE_THREAD

ALLOWED_GAP = 0.02
NOT_FEATURES = ["role", "id", "headline", "relevance"]


def run(setting: Setting) -> None:
    rows = []
    for name in ["titles", "headlines"]:
        splits = setting.scratch / name
        outcome, seconds = train(setting, setting.data / "benchmarks" / name, splits)
        folds = [read_fold(folder) for folder in sorted(splits.iterdir())]
        ours = outcome["defaults"]["test"]["ndcg_at_5"]
        start, penalties = outcome["settings"][0]["start"], [one["penalty"] for one in outcome["settings"]]
        theirs, their_seconds = lightgbm(folds, start, [0.0] * len(folds))
        penalised, penalised_seconds = lightgbm(folds, start, penalties)
        their_seconds = min(their_seconds, penalised_seconds)
        prior = np.mean([one for *_, test in folds for one in ndcg_by_role(test, test["default_ranker"])])
        figures = [outcome["random"]["test"]["ndcg_at_5"], prior, ours, theirs, penalised]
        times = [f"{seconds:.1f}", f"{their_seconds:.1f}", f"{their_seconds / seconds:.1f}x"]
        rows.append([name, *(f"{figure:.3f}" for figure in figures), *times])
        assert ours > max(theirs, penalised) - ALLOWED_GAP, rows
    header = ["NDCG@5", "Random", "Default ranker", "LambdaMART", "LightGBM", "With our penalty"]
    print_table([*header, "CPU seconds", "LightGBM's", "Speed"], rows)


def train(setting: Setting, benchmark: Path, splits: Path) -> tuple[Any, float]:
    """The outcome, and the CPU time from the start of training to the end."""
    command: list[str | Path] = [
        setting.shortlist,
        "train",
        benchmark,
        "--method=lambdamart",
        "--format=json",
    ]
    command += ["--splits", splits, *word_vectors.options(setting)]
    pipe, environment = subprocess.PIPE, {**os.environ, **ONE_THREAD}
    program = subprocess.Popen(command, stdout=pipe, stderr=pipe, text=True, env=environment)
    assert program.stdout and program.stderr
    start = next(cpu_seconds(program.pid) for line in program.stderr if line.startswith("Training"))
    outcome = json.load(program.stdout)
    usage = os.wait4(program.pid, 0)[2]
    return outcome, usage.ru_utime + usage.ru_stime - start


def read_fold(folder: Path) -> list[pd.DataFrame]:
    """The training, validation and test splits, once they and their pairs are found sound."""
    splits = []
    for name in ["training", "validation", "test"]:
        split, pairs = (pd.read_parquet(folder / f"{name}{kind}.parquet") for kind in ["", "-pairs"])
        better, worse = (split.iloc[pairs[f"{side}_row"]].reset_index() for side in ["better", "worse"])
        assert len(pairs) and (better["relevance"] > worse["relevance"]).all()
        assert better["role"].equals(worse["role"]) and better["headline"].equals(pairs["better_headline"])
        splits.append(split)
    assert sum(split["role"].nunique() for split in splits) == pd.concat(splits)["role"].nunique()
    return splits


def ndcg_by_role(split: pd.DataFrame, scores: object) -> list[float]:
    roles = split.assign(score=scores).groupby("role")
    return [ndcg_score([rows["relevance"]], [rows["score"]], k=5) for _, rows in roles]


def lightgbm(folds: list[list[pd.DataFrame]], start: float, penalties: list[float]) -> tuple[float, float]:
    """Its mean NDCG@5 from the same first scores, and its CPU time to train and score."""
    figures, seconds = [], 0.0
    for fold, penalty in zip(folds, penalties, strict=True):
        training, validation, test = (split.drop(columns=NOT_FEATURES).to_numpy() for split in fold)
        labels, groups = fold[0]["relevance"].astype(int), fold[0].groupby("role", sort=False).size()
        before = time.process_time()
        ranker = LGBMRanker(reg_lambda=penalty, n_jobs=1, verbose=-1).fit(
            training, labels, group=groups, init_score=start * training[:, 0]
        )
        _, scores = (
            ranker.booster_.predict(split, num_threads=1) + start * split[:, 0]
            for split in [validation, test]
        )
        seconds += time.process_time() - before
        figures += ndcg_by_role(fold[2], scores)
    return float(np.mean(figures)), seconds
