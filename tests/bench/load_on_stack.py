"""A smaller load, on the emulator."""

from bench import load
from bench.setting import Setting
from bench.stack import deployed


def run(setting: Setting) -> None:
    with deployed(setting) as stack:
        smaller = load.Load(recruiters=6, roles=3, seconds=60, first_rows=1_000, arriving_rows=10_000)
        load.apply(setting, smaller, stack.connect)
        if errors := [line for line in stack.log() if "ERROR" in line]:
            raise RuntimeError("\n".join(errors[:5]))
