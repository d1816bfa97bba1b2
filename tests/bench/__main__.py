"""Runs the named benchmarks, or all of them."""

import argparse
import importlib
import shutil
import tempfile
from pathlib import Path

from bench.setting import Setting, cpu_name

# Each is a module of this package, with a function `run(setting: Setting) -> None`.
BENCHMARKS = [
    "quality",
    "embedding",
    "similarity",
    "lambdamart",
    "methods",
    "file_to_ranking",
    "reviewing",
    "waits",
    "functions",
    "load",
    "load_on_stack",
    "deep",
    "training",
]


def main() -> None:
    parser = argparse.ArgumentParser(prog="tests/bench/run", description=__doc__)
    parser.add_argument("--shortlist", required=True, help="the CLI to measure")
    parser.add_argument("--cache", type=Path, required=True, help="where to keep the peers' models")
    parser.add_argument("data", type=Path, help="the data folder")
    parser.add_argument("names", nargs="*", help=f"any of: {', '.join(BENCHMARKS)}")
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(BENCHMARKS):
        parser.error(f"no benchmark is called {', '.join(unknown)}; there are {', '.join(BENCHMARKS)}")
    if not (shortlist := shutil.which(arguments.shortlist)):
        parser.error(f"{arguments.shortlist} is not a program")

    arguments.cache.mkdir(parents=True, exist_ok=True)
    print(f"CPU: {cpu_name()}")
    for name in arguments.names or BENCHMARKS:
        print(f"\n## {name}", flush=True)
        with tempfile.TemporaryDirectory() as scratch:
            setting = Setting(arguments.data, Path(shortlist).resolve(), arguments.cache, Path(scratch))
            importlib.import_module(f"bench.{name}").run(setting)


main()
