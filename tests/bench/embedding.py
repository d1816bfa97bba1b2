"""`shortlist embed` against ONNX Runtime int8 and sentence-transformers, on one thread: speed, likeness and start."""

import os
import subprocess
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import numpy as np

from bench import peers, pools
from bench.setting import Setting, cpu_field, print_table
from bench.timing import ONE_THREAD, Cost, best_in_turns, run_program

ODD_TEXTS = [
    *["a", "Z", "7", "?", "é", "中", "ж", "🙂", "|", "…"],
    "",
    "   ",
    "🚀🚀🚀 💼✨",
    "👩‍💻 Coder ☕ Dog mum 🐕 ➡️ DM me",
    "𝗛𝗥 𝗟𝗲𝗮𝗱𝗲𝗿 ★★★★★",
    "İnsan Kaynakları Uzmanı",
    "Personalreferentin (m/w/d) bei Müller & Söhne",
    "Chargé de recrutement à Genève",
    "Менеджер по подбору персонала",
    "Διευθυντής πωλήσεων",
    "人力资源经理，上海",
    "ソフトウェアエンジニア",
    "인사 담당자",
    "أخصائي موارد بشرية",
    "מנהלת משאבי אנוש",
    "मानव संसाधन प्रबंधक",
    "ผู้จัดการฝ่ายบุคคล",
    "https://example.com/in/someone-12ab34?trk=public_profile",
    '=HYPERLINK("x") <script>alert(1)</script>',
    "0123456789 " * 30,
    "!" * 300,
    "a" * 5000,
    "manager " * 200,
    "I lead teams that design, build and run data platforms for hospitals. " * 40,
]


def run(setting: Setting) -> None:
    files = {
        "titles": setting.write_lines("titles.txt", pools.titles(setting.data, 2000)),
        "headlines": setting.write_lines("headlines.txt", pools.headlines(setting.data, 1000)),
        "real headlines": setting.write_lines("real.txt", pools.real_headlines(setting.data)),
        "odd texts": setting.write_lines("odd.txt", ODD_TEXTS),
    }
    model = peers.prepare_onnx_int8(setting.cache)
    embed(setting, files["odd texts"], {})  # The first use downloads and prepares the model.
    compare_start(setting, model, files["real headlines"])

    our_vectors = []
    for cpu, environment in cpus(setting).items():
        print(f"\n### {cpu}")
        compare_speed(setting, model, files, environment)
        print_table(
            ["Cosine to fp32, mean / least", "Shortlist", "ONNX Runtime int8"],
            ([name, likeness(file, "ours"), likeness(file, "onnx")] for name, file in files.items()),
        )
        our_vectors.append([Path(f"{file}.ours.npy").read_bytes() for file in files.values()])
    if len(our_vectors) > 1:
        print(f"\nOur vectors are the same on both, bit for bit: {our_vectors[0] == our_vectors[1]}")


def cpus(setting: Setting) -> dict[str, dict[str, str]]:
    """This CPU as it is and, if it has more, held to AVX2: for each, the environment that makes it so."""
    flags = set(cpu_field("flags").split())
    newer = sorted(flags & {"avx512f", "avx512_vnni", "avx_vnni", "amx_int8"})
    found: dict[str, dict[str, str]] = {f"The CPU as it is ({', '.join(newer) or 'no VNNI'})": {}}
    if newer and "cpuid_fault" in flags:
        library = setting.scratch / "avx2_only.so"
        source = Path(__file__).with_name("avx2_only.c")
        subprocess.run(["cc", "-O2", "-shared", "-fPIC", "-o", library, source], check=True)
        found["Every engine held to AVX2"] = {"LD_PRELOAD": str(library)}
    elif newer:
        print("\nAVX2 is not measured: this system cannot trap CPUID, so it cannot hold the peers to it.")
    return found


def embed(setting: Setting, file: Path, environment: Mapping[str, str]) -> Cost:
    return run_program(
        [setting.shortlist, "embed", file, "--out", f"{file}.ours.npy", "--threads", "1"], environment
    )


@contextmanager
def warm_peer(engine: str, model: Path, environment: Mapping[str, str]) -> Iterator[Callable[[Path], float]]:
    """A loaded peer, as a function from a text file to the CPU seconds that embedding it takes."""
    with subprocess.Popen(
        [sys.executable, "-P", peers.__file__, engine, model],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        env={**os.environ, **ONE_THREAD, "TQDM_DISABLE": "1", **environment},
    ) as peer:

        def seconds(file: Path) -> float:
            assert peer.stdin and peer.stdout
            print(file, file=peer.stdin, flush=True)
            return float(peer.stdout.readline())

        yield seconds


def compare_speed(
    setting: Setting, model: Path, files: Mapping[str, Path], environment: Mapping[str, str]
) -> None:
    """Loading is left out for all. The peers time themselves; from our time goes that of a run with no text."""
    empty = setting.write_lines("empty.txt", [])
    loading = min(embed(setting, empty, environment).cpu_seconds for _ in range(5))

    def ours(file: Path) -> float:
        return embed(setting, file, environment).cpu_seconds - loading

    rows = []
    with warm_peer("onnx", model, environment) as onnx, warm_peer("fp32", model, environment) as fp32:
        engines = {"ours": ours, "onnx": onnx, "fp32": fp32}
        for name, file in files.items():
            is_timed = name in ("titles", "headlines")
            turns = {engine: partial(seconds, file) for engine, seconds in engines.items()}
            best = best_in_turns(turns, rounds=3 if is_timed else 1)
            if is_timed:
                count = file.read_bytes().count(b"\n")
                ratios = (f"{best[peer] / best['ours']:.2f}x" for peer in ("onnx", "fp32"))
                rows.append([name, *(f"{count / seconds:,.0f}" for seconds in best.values()), *ratios])
    header = ["Texts a CPU-second", "Shortlist", "ONNX Runtime int8", "sentence-transformers"]
    print_table([*header, "To ONNX Runtime", "To sentence-transformers"], rows)


def likeness(file: Path, engine: str) -> str:
    cosines = (np.load(f"{file}.{engine}.npy") * np.load(f"{file}.fp32.npy")).sum(axis=1)
    return f"{cosines.mean():.4f} / {cosines.min():.4f}"


def compare_start(setting: Setting, model: Path, file: Path) -> None:
    """From start to exit on a small file, with the model on disk."""
    script: list[str | Path] = [sys.executable, "-P", peers.__file__, "onnx", model, file]
    turns = [(embed(setting, file, {}), run_program(script, ONE_THREAD)) for _ in range(7)]
    ours, theirs = (min(costs, key=lambda cost: cost.wall_seconds) for costs in zip(*turns, strict=True))
    measures = [
        ("Wall time, ms", ours.wall_seconds * 1000, theirs.wall_seconds * 1000),
        ("CPU time, ms", ours.cpu_seconds * 1000, theirs.cpu_seconds * 1000),
        ("Peak memory, MB", ours.peak_megabytes, theirs.peak_megabytes),
    ]
    print_table(
        ["Start to exit, 104 rows", "Shortlist", "Python with ONNX Runtime int8", "Ratio"],
        ([name, f"{us:.0f}", f"{peer:.0f}", f"{peer / us:.1f}x"] for name, us, peer in measures),
    )
