"""From a star to the new first page, and a filtered page, beside peers that have the pool in memory."""

import statistics
from collections import defaultdict
from collections.abc import Callable
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from threadpoolctl import threadpool_limits

from bench import deep_peer, pools
from bench.peers import Vectors
from bench.server import Client, serve
from bench.setting import Setting, print_table
from bench.timing import Times, timed

KEYWORDS = "human resources manager"
DECISIONS = 20
ROUNDS = 9
PAGE = 50
# No filter is asked for twice, so that nothing can be remembered.
FILTERS = list(product(["manager", "engineer", "analyst"], ["senior", "former", "aspiring"]))


def run(setting: Setting) -> None:
    torch.set_num_threads(1)
    rows = []
    for size in [10_000, 100_000]:
        headlines = pools.headlines(setting.data, size, seed=9)
        file = pools.write_candidates(setting.scratch / "pool.csv", headlines)
        # The peers take as long whatever their vectors hold.
        vectors = np.random.default_rng(0).standard_normal((size + 1, 384), np.float32) / np.float32(20)
        with serve(setting, f"data{size}") as server:
            Client(server.url).call("PUT", "/roles/hr", {"keywords": [KEYWORDS]})
            Client(server.url).upload("hr", file)
        with serve(setting, f"data{size}", "--threads", "1") as server, threadpool_limits(1):
            times: Times = defaultdict(list)
            race_stars(Client(server.url), vectors[0], vectors[1:], times)
            race_filters(Client(server.url), file, times)
        median = {name: statistics.median(each) for name, each in times.items()}
        for work, peer in [
            ("star", "deep RankNet, PyTorch"),
            ("star", "average vector, numpy"),
            ("filter", "pandas"),
        ]:
            ours, theirs = median[work], median[peer]
            rows.append(
                [f"{size:,}", work, f"{ours:.1f} ms", peer, f"{theirs:.1f} ms", f"{theirs / ours:.2f}x"]
            )
    print_table(["Pool", "Work", "Shortlist, over HTTP", "Peer", "Its time", "Ratio"], rows)


def race_stars(client: Client, query: Vectors, vectors: Vectors, times: Times) -> None:
    decided: dict[str, list[int]] = {"star": [], "reject": []}
    page = client.page("hr", 0)
    for number in range(DECISIONS + ROUNDS):
        kind = "reject" if number < DECISIONS and number % 2 else "star"
        row = next(row for row in page["candidates"] if row["decision"] is None)
        decided[kind].append(int(row["id"]) - 1)
        with timed(times if number >= DECISIONS else defaultdict(list), "star"):
            page = client.page("hr", client.decide("hr", row["key"], kind))
        if number >= DECISIONS:
            stars, rejections = vectors[decided["star"]], vectors[decided["reject"]]
            with timed(times, "average vector, numpy"):
                first_page(vectors @ (2 * np.vstack([query, stars]).mean(axis=0) - rejections.mean(axis=0)))
            with timed(times, "deep RankNet, PyTorch"):
                first_page(deep_ranknet(stars, rejections)(vectors))


def first_page(scores: Vectors) -> list[int]:
    top = np.argpartition(-scores, PAGE)[:PAGE]
    return [int(row) for row in top[np.argsort(-scores[top])]]


def deep_ranknet(stars: Vectors, rejections: Vectors) -> Callable[[Vectors], Vectors]:
    """25 epochs over every pair of a star and a rejection, in batches of 64."""
    network = deep_peer.network([stars.shape[1], 512, 256])
    adam = torch.optim.Adam(network.parameters(), lr=0.01, fused=True)
    better, worse = torch.from_numpy(stars), torch.from_numpy(rejections)
    pairs = torch.cartesian_prod(torch.arange(len(better)), torch.arange(len(worse)))
    for _ in range(25):
        for batch in pairs[torch.randperm(len(pairs))].split(64):
            deep_peer.step(network, adam, torch.cat([better[batch[:, 0]], worse[batch[:, 1]]]))
    network.eval()

    @torch.inference_mode()
    def score(vectors: Vectors) -> Vectors:
        return np.concatenate(
            [network(part).numpy().ravel() for part in torch.from_numpy(vectors).split(2048)]
        )

    return score


def race_filters(client: Client, file: Path, times: Times) -> None:
    frame = pd.read_csv(file)
    frame["connections"] = frame["connection"].str.rstrip("+").astype(int)
    for required, excluded in FILTERS:
        query = f"require={required}&exclude={excluded}&location=Texas&min_connections=100"
        with timed(times, "filter"):
            ours = client.send("GET", f"/roles/hr/candidates?{query}")
        with timed(times, "pandas"):
            passes = (
                frame["job_title"].str.contains(rf"\b{required}\b", case=False)
                & ~frame["job_title"].str.contains(rf"\b{excluded}\b", case=False)
                & frame["location"].str.contains("Texas")
                & (frame["connections"] >= 100)
            )
            frame[passes].head(PAGE).to_json(orient="records")
        if f'"total":{passes.sum()},'.encode() not in ours:
            raise RuntimeError(f"pandas and Shortlist disagree on {query}")
