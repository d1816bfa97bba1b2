"""The deep RankNet's pairs a second beside PyTorch, and on a GPU its agreement with the CPU.

Both sides run as programs, on the same vectors, and print a line after each epoch. The time is taken from the
first line to the last, which leaves out starting and warming up. Shortlist's epochs include measuring its
loss and accuracy; PyTorch's do not.

BENCH_GPU=1 runs on the first NVIDIA card. BENCH_DEEP names a build of shared/rank/examples/deep.rs.
"""

import json
import os
import subprocess
import sys
import time
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from bench.setting import Setting, print_table
from bench.timing import ONE_THREAD, best_in_turns

ROOT = Path(__file__).resolve().parents[2]
HEADLINES, WIDTH = 1_000, 384
Request = dict[str, Any]


def build(gpu: bool) -> list[str]:
    if given := os.environ.get("BENCH_DEEP"):
        return [given]
    command = ["cargo", "build", "--release", "--locked", "-p", "shortlist-rank", "--example", "deep"]
    environment = {"CUDARC_CUDA_VERSION": "13000", **os.environ}
    subprocess.run(command + ["--features", "cuda"] * gpu, cwd=ROOT, env=environment, check=True)
    return [str(Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")) / "release/examples/deep")]


def labelled() -> Request:
    """Speed does not depend on what the vectors mean, so they are random, and graded by a simple rule."""
    vectors = np.random.default_rng(0).normal(size=(HEADLINES, WIDTH)) / WIDTH**0.5
    grades = vectors[:, :8].sum(axis=1) > 0
    return {"vectors": vectors.round(5).tolist(), "grades": grades.astype(float).tolist(), "rate": 0.01}


def cpu_seconds(pid: int) -> float:
    """Of all its threads, by the clock that Linux keeps for each process."""
    return time.clock_gettime((~pid << 3) | 2)


def train(program: list[str], request: Request) -> list[tuple[float, Any]]:
    """Each line that the program prints, with the time by then: that of the wall on a GPU, else of the CPU."""
    environment = {**os.environ, **({} if request["gpu"] else ONE_THREAD)}
    pipe = subprocess.PIPE
    with subprocess.Popen(program, stdin=pipe, stdout=pipe, env=environment, text=True) as process:
        assert process.stdin and process.stdout
        with process.stdin:
            json.dump(request, process.stdin)
        by_wall = request["gpu"] or sys.platform != "linux"
        clock = time.perf_counter if by_wall else partial(cpu_seconds, process.pid)
        lines = [(clock(), json.loads(line)) for line in process.stdout]
    if process.returncode != 0:
        raise RuntimeError(f"{program} failed")
    return lines


def seconds_a_pair(program: list[str], request: Request) -> float:
    times = [at for at, line in train(program, request) if "number" in line]
    return (times[-1] - times[0]) / int((len(times) - 1) * request["pairs"])


def check_agreement(ours: list[str]) -> None:
    """Both devices get the same weights, pairs and masks. Rounding grows with each step, so few are compared."""
    rows = []
    for steps in (1, 10):
        request = {**labelled(), "batch": 64, "pairs": 64 * steps, "epochs": 1}
        cpu, gpu = ([line for _, line in train(ours, {**request, "gpu": gpu})] for gpu in (False, True))
        correlation = np.corrcoef(cpu[-1]["scores"], gpu[-1]["scores"])[0, 1]
        losses = [lines[0]["training"]["loss"] for lines in (cpu, gpu)]
        rows.append([str(steps), f"{correlation:.5f}", *(f"{loss:.4f}" for loss in losses)])
        if not (correlation > 0.995 and abs(losses[0] - losses[1]) < 0.01):
            raise RuntimeError(f"the GPU disagrees with the CPU (steps, correlation, losses): {rows[-1]}")
    print_table(["Steps", "Correlation of scores", "Loss on the CPU", "Loss on the GPU"], rows)


def run(_: Setting) -> None:
    gpu = os.environ.get("BENCH_GPU") == "1"
    programs = {"ours": build(gpu), "peer": [sys.executable, "-m", "bench.deep_peer"]}
    if gpu:
        check_agreement(programs["ours"])
    rows = []
    for batch in (64, 4096):
        pairs, epochs = (32 * 4096, 4) if gpu else (8192, 3)
        request = {**labelled(), "gpu": gpu, "batch": batch, "pairs": pairs, "epochs": epochs}
        best = best_in_turns({name: partial(seconds_a_pair, it, request) for name, it in programs.items()}, 3)
        ours, peer = 1 / best["ours"], 1 / best["peer"]
        rows.append([f"{batch:,}", f"{ours:,.0f}", f"{peer:,.0f}", f"{ours / peer:.2f}x"])
    print_table(["Batch", "Shortlist, pairs a second", "PyTorch", "Ratio"], rows)
