"""TF-IDF against scikit-learn, word vectors against gensim, and what a very large file of vectors costs."""

import json
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from gensim.models import KeyedVectors
from gensim.models.fasttext import load_facebook_vectors
from numpy.typing import NDArray
from sklearn.feature_extraction.text import TfidfVectorizer

from bench import pools, word_vectors
from bench.setting import Setting, print_table
from bench.timing import ONE_THREAD, run_program

Floats = NDArray[np.float64]
PHRASES = ["Head of human resources", "aspiring recruiterz"]
TOLERANCE = 1e-5
LARGE_WORDS, LARGE_WIDTH = 2_000_000, 300

# The peers get the product's own list, so that only the arithmetic is compared.
WORDS_SOURCE = (Path(__file__).resolve().parents[2] / "shared/domain/src/words.rs").read_text(
    encoding="utf-8"
)
STOP_WORDS = set(word_vectors.words(re.findall(r'STOP_WORDS: &str = "([^"]*)"', WORDS_SOURCE)[0]))


def run(setting: Setting) -> None:
    benchmark = pd.read_csv(setting.data / "benchmarks/headlines/candidates.csv")["job_title"].tolist()
    # The product keeps "C++" and "R&D" whole and folds accents, which the peers' tokenizer here does not.
    texts = [
        text for text in benchmark + pools.real_headlines(setting.data) if not re.search("[+#&]|[^ -~]", text)
    ]
    rank: list[str | Path] = [
        setting.shortlist,
        "rank",
        pools.write_candidates(setting.scratch / "pool.csv", texts),
    ]
    rank += [f"--role={phrase}" for phrase in PHRASES]

    rows = []
    for name, options, expected in peers(word_vectors.prepare(setting), texts):
        gap = np.abs(scores([*rank, *options]) - expected.max(axis=1).clip(0)).max()
        assert gap < TOLERANCE, f"{name} differs by {gap}"
        rows.append([name, f"{gap:.0e}"])
    print_table([f"On {len(texts):,} headlines", "Greatest difference in a score"], rows)

    large = write_large(setting.scratch / "large.bin")
    costs = {
        "TF-IDF, with no file": run_program([*rank, "--method=tfidf"], ONE_THREAD),
        f"word2vec, {large.stat().st_size / 1e9:.1f} GB": run_program(
            [*rank, "--method=word2vec", f"--vectors=word2vec={large}"], ONE_THREAD
        ),
    }
    print_table(
        ["Whole run", "CPU seconds", "Peak MB"],
        [[name, f"{cost.cpu_seconds:.2f}", f"{cost.peak_megabytes:.0f}"] for name, cost in costs.items()],
    )


def scores(command: list[str | Path]) -> Floats:
    ranking = json.loads(subprocess.run([*command, "--format=json"], capture_output=True, check=True).stdout)
    return np.array([line["fit"] for line in sorted(ranking["candidates"], key=lambda line: int(line["id"]))])


def content_words(text: str) -> list[str]:
    return [word for word in word_vectors.words(text) if word not in STOP_WORDS]


def peers(folder: Path, texts: list[str]) -> Iterator[tuple[str, list[str], Floats]]:
    """Each method's options, and its peer's cosine of each text to each phrase."""
    tfidf = TfidfVectorizer(analyzer=content_words).fit(texts)
    yield "tfidf", ["--method=tfidf"], (tfidf.transform(texts) @ tfidf.transform(PHRASES).T).toarray()
    for file in sorted(folder.iterdir()):
        method, is_binary = file.name.split(".")[0], ".bin" in file.suffixes
        if method == "fasttext" and is_binary:
            # gensim misreads a gzipped model, so it is given the plain one.
            vectors = load_facebook_vectors(str(file).removesuffix(".gz"))
        else:
            vectors = KeyedVectors.load_word2vec_format(
                str(file), binary=is_binary, no_header=method == "glove"
            )
        cosines = means(vectors, texts) @ means(vectors, PHRASES).T
        yield file.name, [f"--method={method}", f"--vectors={method}={file}"], cosines


def means(vectors: KeyedVectors, texts: list[str]) -> Floats:
    rows = np.zeros((len(texts), vectors.vector_size))
    for row, text in zip(rows, texts, strict=True):
        if known := [word for word in content_words(text) if word in vectors]:
            row += vectors.get_mean_vector(known, pre_normalize=False, post_normalize=True)
    return rows


def write_large(path: Path) -> Path:
    """Made-up words, and last of all one that is needed, so that the whole file is read."""
    vector = np.ones(LARGE_WIDTH, dtype="<f4").tobytes()
    with path.open("wb") as file:
        file.write(b"%d %d\n" % (LARGE_WORDS + 1, LARGE_WIDTH))
        file.writelines(b"Word%d %s" % (number, vector) for number in range(LARGE_WORDS))
        file.write(b"human " + vector)
    return path
