"""Times programs, and compares them in turns."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

ONE_THREAD = {
    "OMP_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "RAYON_NUM_THREADS": "1",
    "TOKENIZERS_PARALLELISM": "false",
}


@dataclass(frozen=True)
class Cost:
    wall_seconds: float
    cpu_seconds: float
    peak_megabytes: float


def run_program(command: Sequence[str | Path], environment: Mapping[str, str] | None = None) -> Cost:
    """What a program costs from start to exit. Its output is dropped, and its failure raises."""
    # A child's peak memory starts from its parent's, so the program is started by a small, fresh process.
    launcher = [sys.executable, "-S", "-P", __file__, *command]
    report = subprocess.run(
        launcher, env={**os.environ, **(environment or {})}, capture_output=True, text=True, check=False
    )
    if report.returncode != 0:
        raise RuntimeError(f"{command[0]} failed:\n{report.stderr}")
    return Cost(*json.loads(report.stdout))


def best_in_turns(contenders: Mapping[str, Callable[[], float]], rounds: int = 5) -> dict[str, float]:
    """The least figure of each. They take turns, so that a busy spell on the machine hits them all."""
    figures = [{name: measure() for name, measure in contenders.items()} for _ in range(rounds)]
    return {name: min(figure[name] for figure in figures) for name in contenders}


Times = dict[str, list[float]]


@contextmanager
def timed(times: Times, name: str) -> Iterator[None]:
    """Adds the milliseconds that its block takes to those under `name`."""
    start = time.perf_counter()
    yield
    times[name].append((time.perf_counter() - start) * 1000)


def launch(command: Sequence[str]) -> int:
    start = time.perf_counter()
    program = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(program.pid, 0)
    peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(json.dumps([time.perf_counter() - start, usage.ru_utime + usage.ru_stime, peak_bytes / 1e6]))
    return os.waitstatus_to_exitcode(status)


if __name__ == "__main__":
    sys.exit(launch(sys.argv[1:]))
