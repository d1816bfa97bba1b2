"""The script that a team would write: `ranking_peer.py ENGINE MODEL_FOLDER FILE OUT KEYWORDS...`."""

import sys
from pathlib import Path

import pandas as pd

from bench import peers


def main(engine: str, folder: str, file: str, out: str, *keywords: str) -> None:
    embed = peers.onnx_int8(Path(folder)) if engine == "onnx" else peers.sentence_transformers()
    frame = pd.read_csv(file)
    places, distinct = pd.factorize(frame["job_title"])
    frame["fit"] = (embed(list(distinct)) @ embed(list(keywords)).T).max(axis=1)[places]
    frame.sort_values("fit", ascending=False, kind="stable").to_csv(out, index=False)


if __name__ == "__main__":
    main(*sys.argv[1:])
