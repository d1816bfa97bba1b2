"""Each function on the emulator: its package, its cold start, and what each event costs as the pool grows."""

import os
import time
import zlib
from collections.abc import Callable
from functools import partial

from bench import pools
from bench.server import megabytes
from bench.setting import Setting, print_table
from bench.stack import FUNCTIONS, ROOT, Stack, deployed
from bench.timing import run_program

# The largest takes ten minutes of CPU to embed.
SIZES = [int(size) for size in os.environ.get("POOL_SIZES", "10000,100000,1000000").split(",")]
ROLE = "human-resources-manager"


def run(setting: Setting) -> None:
    for size in SIZES:
        file = pools.write_candidates(
            setting.scratch / "pool.csv", pools.headlines(setting.data, size, seed=9)
        )
        with deployed(setting) as stack:
            print(f"\n### {size:,} candidates")
            follow_a_pool(stack, file.read_bytes())
            if errors := [line for line in stack.log() if "ERROR" in line]:
                raise RuntimeError("\n".join(errors[:5]))
            if size == SIZES[0]:
                print_table(
                    ["Function", "Binary, MB", "Zipped", "Cold start, ms"],
                    map(partial(package, setting, stack), FUNCTIONS),
                )


def package(setting: Setting, stack: Stack, function: str) -> list[str]:
    binary = setting.shortlist.parent / function.lower()
    if function == "Embed":
        run_program([setting.shortlist, "model", "--out", setting.scratch / "model"])
    start = min(stack.cold_start(function, binary, setting.scratch) for _ in range(5))
    sizes = [binary.stat().st_size, len(zlib.compress(binary.read_bytes()))]
    return [function, *(f"{size / 1e6:.0f}" for size in sizes), f"{start * 1000:.0f}"]


def follow_a_pool(stack: Stack, file: bytes) -> None:
    path = f"/roles/{ROLE}/candidates"
    keys: list[str] = []

    def drop() -> None:
        stack.aws["s3"].put_object(Bucket=stack.names["UploadsBucket"], Key=f"{ROLE}/pool.csv", Body=file)
        wanted = {"Bucket": stack.names["ResultsBucket"], "Prefix": f"{ROLE}/ranking.csv"}
        # The role's first ranking, of no one, is only a header.
        while not any(
            it["Size"] > 1000 for it in stack.aws["s3"].list_objects_v2(**wanted).get("Contents", [])
        ):
            time.sleep(0.5)

    def first_page() -> None:
        keys.extend(row["key"] for row in stack.connect("ana").call("GET", path)["candidates"])

    def star() -> None:
        client = stack.connect("ana")
        client.page(ROLE, client.decide(ROLE, keys.pop(), "star"))

    events: dict[str, Callable[[], object]] = {
        "Drop, until ranking.csv": drop,
        "First page, cold": first_page,
        "First star, and its page": star,
        "Next star, and its page": star,
        "Filtered page, cold": lambda: stack.connect("ana").call(
            "GET", f"{path}?require=manager&location=Texas"
        ),
        "Schedule, idle": partial(stack.invoke, "Rerank", (ROOT / "events/rerank.json").read_bytes()),
    }
    stack.connect("ana")
    rows = []
    for name, event in events.items():
        before, start = stack.usage(), time.perf_counter()
        event()
        label = f"{name}: {time.perf_counter() - start:.2f} s"
        stack.await_idle()
        after = stack.usage()
        for function in FUNCTIONS:
            if (used := after[function] - before[function])["invocations"]:
                peak = max(megabytes(it, "VmHWM") for of, it in stack.processes() if of == function)
                counts = (f"{used[what]:,}" for what in ["invocations", "s3", "dynamodb", "sqs", "cpu_ms"])
                rows.append([label, function, *counts, f"{peak:.0f}"])
                label = ""
    print_table(["Event", "Function", "Invocations", "S3", "DynamoDB", "SQS", "CPU, ms", "Peak, MB"], rows)
