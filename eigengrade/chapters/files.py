"""Reads content files field by field, and collects every fault with the file that it is in."""

import re
import tomllib
import traceback
from collections.abc import Iterable
from pathlib import Path
from typing import Any, TypeVar

from math_core import LatexError

from grader.reports.messages import LANGUAGES

from . import markup
from .limits import OverLimit
from .markup import Text

BUNDLED = Path(__file__).resolve().parent.parent / "content"

_KEY = re.compile(r"[a-z0-9]+(-[a-z0-9]+)*")
_MAX_KEY = 64
_KINDS = {
    int: "a whole number",
    str: "text",
    list: "a list",
    dict: "a table",
    bool: "true or false",
}
_MODULE = "content"

T = TypeVar("T")


class ContentError(Exception):
    def __init__(self, faults: list[str]) -> None:
        super().__init__("\n".join(faults))
        self.faults = faults


def describe_error(error: Exception) -> str:
    """An exception from an author's code, with the last line of theirs that it passed through."""
    frames = traceback.walk_tb(error.__traceback__)
    lines = [line for frame, line in frames if frame.f_globals.get("__name__") == _MODULE]
    return "".join(f"line {line}: " for line in lines[-1:]) + f"{type(error).__name__}: {error}"


class Faults(list[str]):
    """A reader notes a fault and carries on with an empty value, so that one run finds them all."""

    language: str | None = None  # The chapter's, if it declares one.

    def add(self, path: Path, message: str) -> None:
        self.append(f"{path}: {message}")

    def read(self, path: Path) -> str:
        try:
            return path.read_text(encoding="utf-8-sig")
        except OSError as error:
            self.add(path, str(error.strerror))
        except UnicodeError:
            self.add(path, "not UTF-8 text; save it as UTF-8")
        return ""

    def translations(self, folder: Path, name: str) -> dict[str, Path]:
        """By language, the Markdown file that its readers get. It may be missing."""
        paths = {language: folder / f"{name}.{language}.md" for language in LANGUAGES}
        if not self.language:
            return paths
        plain, named = folder / f"{name}.md", paths[self.language]
        if plain.exists() and named.exists():
            self.add(plain, f"{named.name} is here too; keep one of them")
        own = named if named.exists() else plain
        return {language: path if path.exists() else own for language, path in paths.items()}

    def execute(self, path: Path) -> dict[str, Any] | None:
        """Content is trusted code: it comes only from folders that the operator names."""
        namespace: dict[str, Any] = {"__name__": _MODULE, "__file__": str(path)}
        try:
            exec(compile(self.read(path), path, "exec"), namespace)
        except Exception as error:
            self.add(path, describe_error(error))
            return None
        return namespace

    def table(self, path: Path) -> "Table":
        before = len(self)
        try:
            data = tomllib.loads(self.read(path))
        except tomllib.TOMLDecodeError as error:
            self.add(path, str(error))
            data = {}
        # An unreadable file is one fault, not one more for each field.
        return Table(data, path, self if len(self) == before else Faults())

    def check_key(self, path: Path, key: str) -> None:
        if not _KEY.fullmatch(key) or len(key) > _MAX_KEY:
            self.add(
                path, f"{key!r} must be up to {_MAX_KEY} lowercase letters, digits and hyphens"
            )

    def check_prose(self, path: Path, name: str, text: Text) -> None:
        if self.language and len(set(text.values())) == 1:
            text = {self.language: text[self.language]}
        skeletons = {language: markup.skeleton(prose) for language, prose in text.items()}
        for language, skeleton in skeletons.items():
            try:
                markup.check_formulas(skeleton["formulas"])
            except (LatexError, OverLimit) as error:
                self.add(path, f"{name} ({language}) has a formula that does not render: {error}")
        first, *others = skeletons.values()
        for kind, ours in first.items():
            for theirs in (other[kind] for other in others if other[kind] != ours):
                apart = " ".join(sorted(set(ours) ^ set(theirs)))
                self.add(path, f"the languages of {name} differ in their {kind} {apart}".strip())


class Table:
    def __init__(self, data: dict[str, Any], path: Path, faults: Faults, prefix: str = "") -> None:
        self._data, self._path, self._faults, self.prefix = data, path, faults, prefix

    def __contains__(self, name: str) -> bool:
        return name in self._data

    @property
    def fault_count(self) -> int:
        return len(self._faults)

    def fault(self, message: str) -> None:
        self._faults.add(self._path, message)

    def allow(self, *names: str) -> "Table":
        for unknown in self._data.keys() - set(names):
            self.fault(f"{self.prefix}{unknown} is not a known field")
        return self

    def value(self, name: str, kind: type[T]) -> T:
        value = self._data.get(name)
        if isinstance(value, kind):
            return value
        problem = "is missing" if value is None else f"must be {_KINDS[kind]}"
        self.fault(f"{self.prefix}{name} {problem}")
        return kind()

    def flag(self, name: str) -> bool:
        return name in self and self.value(name, bool)

    def key(self, default: str) -> str:
        key = self.value("key", str) if "key" in self else default
        self._faults.check_key(self._path, key)
        return key

    def names(self) -> Iterable[str]:
        for key in self._data:
            self._faults.check_key(self._path, key)
            yield key

    def section(self, name: str) -> "Table":
        data = self.value(name, dict) if name in self else {}
        return Table(data, self._path, self._faults, f"{self.prefix}{name}.")

    def words(self, name: str) -> list[str]:
        return [str(word) for word in self.value(name, list)] if name in self else []

    def text(self, name: str) -> Text:
        before = len(self._faults)
        text = self.unchecked_text(name)
        if len(self._faults) == before:
            self.check_prose(name, text)
        return text

    def texts(self) -> dict[str, Text]:
        return {key: self.text(key) for key in self.names()}

    def unchecked_text(self, name: str) -> Text:
        """In a chapter with one language, that stands in for a translation which is left out."""
        own = self._faults.language
        if own and not isinstance(self._data.get(name), dict):
            return dict.fromkeys(LANGUAGES, self.value(name, str))
        if isinstance(self._data.get(name), str):
            advice = "give both languages, or declare one `language` in chapter.toml"
            self.fault(f"{self.prefix}{name} must be a table: {advice}")
            return dict.fromkeys(LANGUAGES, "")
        given = self.section(name).allow(*LANGUAGES)
        return {
            language: given.value(language if language in given else own or language, str)
            for language in LANGUAGES
        }

    def check_prose(self, name: str, text: Text) -> None:
        if not all(prose.strip() for prose in text.values()):
            self.fault(f"{self.prefix}{name} is empty in one language")
        self._faults.check_prose(self._path, self.prefix + name, text)
