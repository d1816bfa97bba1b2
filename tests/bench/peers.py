"""The peer encoders. Each imports its libraries only when it is used, so that none pays for another's start.

As a program: `peers.py ENGINE MODEL_FOLDER [TEXT_FILE]` embeds a file into TEXT_FILE.ENGINE.npy. Given no file,
it does so for each path on its standard input, and answers with the CPU seconds that the embedding took.
"""

import sys
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float32]
Embed = Callable[[list[str]], Vectors]

MAX_TOKENS = 128
TOKENS_IN_A_BATCH = 256


def prepare_onnx_int8(cache: Path) -> Path:
    """A folder with the default model, quantised by ONNX Runtime: dynamic int8, a scale for each channel."""
    folder = cache / "onnx-int8"
    if not (folder / "int8.onnx").exists():
        from huggingface_hub import hf_hub_download
        from onnxruntime.quantization import QuantType, quantize_dynamic

        revision = "751bff37182d3f1213fa05d7196b954e230abad9"
        for file in ["tokenizer.json", "onnx/model.onnx"]:
            hf_hub_download("Xenova/all-MiniLM-L6-v2", file, revision=revision, local_dir=folder)
        partial = folder / "partial.onnx"
        quantize_dynamic(folder / "onnx/model.onnx", partial, per_channel=True, weight_type=QuantType.QInt8)
        partial.rename(folder / "int8.onnx")
    return folder


def onnx_int8(folder: Path) -> Embed:
    """ONNX Runtime on one thread. Texts of one length are batched together, so it has no padding to pay for."""
    import onnxruntime
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(MAX_TOKENS)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(folder / "int8.onnx", options, providers=["CPUExecutionProvider"])

    def embed(texts: list[str]) -> Vectors:
        tokens = [encoding.ids for encoding in tokenizer.encode_batch_fast(texts)]
        rows_by_length = defaultdict(list)
        for row, text in enumerate(tokens):
            rows_by_length[len(text)].append(row)
        vectors = np.empty((len(texts), 384), np.float32)
        for length, rows in rows_by_length.items():
            size = TOKENS_IN_A_BATCH // length
            for batch in (rows[start : start + size] for start in range(0, len(rows), size)):
                ids = np.array([tokens[row] for row in batch], np.int64)
                inputs = {
                    "input_ids": ids,
                    "attention_mask": np.ones_like(ids),
                    "token_type_ids": np.zeros_like(ids),
                }
                vectors[batch] = session.run(None, inputs)[0].mean(axis=1)
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        return vectors

    return embed


def sentence_transformers() -> Embed:
    """The reference, in 32-bit floats, with its default batch of 32."""
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2", device="cpu")
    model.max_seq_length = MAX_TOKENS
    return lambda texts: np.asarray(model.encode(texts, normalize_embeddings=True), np.float32)


def main(engine: str, folder: str, *files: str) -> None:
    embed = onnx_int8(Path(folder)) if engine == "onnx" else sentence_transformers()
    for file in files or map(str.strip, sys.stdin):
        lines = Path(file).read_text(encoding="utf-8").split("\n")[:-1]
        start = time.process_time()
        places = {text: place for place, text in enumerate(dict.fromkeys(lines))}
        vectors = embed(list(places))[[places[line] for line in lines]]
        seconds = time.process_time() - start
        np.save(f"{file}.{engine}.npy", vectors)
        print(seconds, flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
