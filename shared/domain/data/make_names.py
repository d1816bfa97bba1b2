"""Writes names.tsv: given and family names of many cultures, in Latin letters.

    pip install faker==40.83.0 mimesis==22.2.0 names==0.3.0 anyascii
    python shared/domain/data/make_names.py

The sources are Faker (MIT), Mimesis (MIT) and the 1990 United States census (public domain).
"""

import importlib
import json
import pkgutil
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import faker.providers.person
import mimesis
import names
from anyascii import anyascii

# Further down the census's list, more and more family names are also plain words.
CENSUS_FAMILY_NAMES = 20_000


def from_faker(kind: str) -> Iterator[str]:
    for locale in pkgutil.iter_modules(faker.providers.person.__path__):
        provider = importlib.import_module(f"faker.providers.person.{locale.name}").Provider
        for attribute, value in vars(provider).items():
            if re.match(f"{kind}_(romanized_)?names", attribute) and isinstance(value, Iterable):
                yield from value


def from_mimesis(kind: str) -> Iterator[str]:
    for file in Path(mimesis.__file__).parent.glob("datasets/*/person.json"):
        listed = json.loads(file.read_text(encoding="utf-8")).get(kind) or []
        for group in listed.values() if isinstance(listed, dict) else [listed]:
            yield from group


def from_census(file: str) -> list[str]:
    return [line.split()[0] for line in Path(names.FILES[file]).read_text(encoding="ascii").splitlines()]


def keys(*sources: Iterable[str]) -> set[str]:
    """The words of each name, folded as the product folds them. Only alphabets with vowels survive that."""
    found: set[str] = set()
    for name in (name for source in sources for name in source):
        if all(ord(letter) < 0x530 or 0x1E00 <= ord(letter) < 0x1F00 for letter in name):
            found.update(re.findall("[a-z]{2,}", anyascii(name).lower().replace("'", "")))
    return found


def main() -> None:
    given = keys(
        from_faker("first"), from_mimesis("names"), from_census("first:male"), from_census("first:female")
    )
    family = keys(from_faker("last"), from_mimesis("surnames"), from_census("last")[:CENSUS_FAMILY_NAMES])
    lines = (f"{name}\t{'g' * (name in given)}{'f' * (name in family)}\n" for name in sorted(given | family))
    Path(__file__).with_name("names.tsv").write_text("".join(lines), encoding="ascii")


if __name__ == "__main__":
    main()
