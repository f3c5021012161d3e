"""A chapter's one word for each thing, from its vocabulary.toml. See docs/authors.md."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from .files import Faults

FILE = "vocabulary.toml"

_OTHER_NAMES = re.compile(r"(?m)^ *(also|accepts) *=.*")  # These are meant to hold other words.


@dataclass(frozen=True)
class Vocabulary:
    folder: Path | None = None
    instead_of: Mapping[str, str] = field(default_factory=dict)  # A word to keep maps to itself.

    def applied(self, text: str) -> str:
        return self._pattern.sub(lambda found: self.instead_of[found[0]], text)

    def strays(self) -> Iterator[str]:
        """Where the chapter's files use another word."""
        paths = self.folder.rglob("*") if self.folder else ()
        for path in sorted(
            p for p in paths if p.suffix in (".md", ".toml", ".py") and p.name != FILE
        ):
            lines = _OTHER_NAMES.sub("", path.read_text(encoding="utf-8-sig")).split("\n")
            for number, line in enumerate(lines, 1):
                for word in self._pattern.findall(line):
                    if (term := self.instead_of[word]) != word:
                        place = f"{path.parent.name}/{path.name}, line {number}"
                        yield f"{place}: write {term}, not {word}"

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        """The longest first, so that a term is not taken for a word inside it."""
        words = sorted(self.instead_of, key=len, reverse=True)
        return re.compile("|".join(map(re.escape, filter(None, words))) or "(?!)")


def load_vocabulary(folder: Path, faults: Faults) -> Vocabulary:
    if not (folder / FILE).exists():
        return Vocabulary()
    table = faults.table(folder / FILE).allow("keep", "terms")
    lines = [*table.words("terms"), *(table.words("keep") if "keep" in table else [])]
    return Vocabulary(folder, {word: line.split()[0] for line in lines for word in line.split()})
