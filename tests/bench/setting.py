"""What every benchmark is given, and how it reports."""

import platform
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Setting:
    data: Path
    shortlist: Path
    cache: Path
    """Kept from run to run."""
    scratch: Path
    """Empty at the start of each benchmark."""

    def write_lines(self, name: str, lines: Iterable[str]) -> Path:
        path = self.scratch / name
        path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
        return path


def cpu_field(name: str) -> str:
    """One line of Linux's description of the CPU, or nothing elsewhere."""
    info = Path("/proc/cpuinfo")
    fields = (line.partition(":") for line in (info.read_text() if info.exists() else "").splitlines())
    return next((value.strip() for key, _, value in fields if key.strip() == name), "")


def cpu_name() -> str:
    name = cpu_field("model name")
    return f"{name}, family {cpu_field('cpu family')}" if name else platform.machine()


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Prints Markdown, ready for docs/performance.md."""
    print()
    for cells in [header, ["---"] * len(header), *rows]:
        print(f"| {' | '.join(cells)} |", flush=True)
