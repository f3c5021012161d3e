"""The texts of a one-file exercise or lab. `NAME.LANGUAGE.toml` beside the file translates them."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from math_core import LatexError

from grader.one_file import Description, Finding, Malformed
from grader.one_file.proof import fault_of, sentence
from grader.reports.messages import LANGUAGES
from grader.sandbox.labs.description import LabDescription, Step
from grader.sandbox.one_file.syntax import split_title

from . import markup
from .chapter import MistakeText
from .files import Faults
from .limits import OverLimit
from .markup import Text

_FIRST_SENTENCE = re.compile(r"(?s)((?:[^$`]|\$[^$]*\$|`[^`]*`)+?(?:[.?!](?=\s|$)|[。？！]|$))(.*)")

About = Description | LabDescription
Wording = dict[str, str]  # "title", "statement", and such as "mistake KEY" and "prompt STEP".


class Wordings:
    def __init__(self, about: About, translations: Mapping[str, Wording]) -> None:
        self._about, own = about, _wording(about)
        self._wordings = {language: own | translations.get(language, {}) for language in LANGUAGES}

    def text(self, name: str) -> Text:
        return {language: wording[name] for language, wording in self._wordings.items()}

    def of_problem(self) -> dict[str, Any]:
        """The fields of a `Problem` that are texts."""
        statement, mistakes = self.text("statement"), self._about["mistakes"]
        return {
            "title": self.text("title"),
            "summary": {language: _summary(text) for language, text in statement.items()},
            "statement": statement,
            "mistakes": {m["key"]: self._mistake(m["key"], m["misconception"]) for m in mistakes},
        }

    def _mistake(self, key: str, misconception: str) -> MistakeText:
        """The first sentence is its title."""
        split = {lang: _first_sentence(text) for lang, text in self.text(f"mistake {key}").items()}
        title, explanation = ({lang: pair[n] for lang, pair in split.items()} for n in (0, 1))
        return MistakeText(title, explanation, self.text(f"hint {key}"), misconception or None)


def text_faults(about: About) -> Iterator[Finding]:
    texts = [(1, about["statement"]), *((step["line"], step["prompt"]) for step in _steps(about))]
    texts += [(each["line"], f"{each['sentence']}\n\n{each['hint']}") for each in about["mistakes"]]
    for line, text in texts:
        try:
            markup.check_formulas(markup.skeleton(text)["formulas"])
        except LatexError as error:
            yield fault_of(Malformed("formula", line, error=error))
        except OverLimit:
            yield fault_of(Malformed("text-large", line))


def read_translations(path: Path, about: About, faults: Faults) -> dict[str, Wording]:
    """By language. It notes the faults of the file's own texts too."""
    for finding in text_faults(about):
        faults.add(path, sentence(finding, "en"))
    beside = {language: path.with_suffix(f".{language}.toml") for language in LANGUAGES}
    found = {language: toml for language, toml in beside.items() if toml.exists()}
    return {language: _translation(toml, about, faults) for language, toml in found.items()}


def _steps(about: About) -> list[Step]:
    return about.get("steps", [])  # type: ignore[return-value]


def _wording(about: About) -> Wording:
    wording = {"title": about["title"], "statement": about["statement"]}
    for each in about["mistakes"]:
        wording |= {f"mistake {each['key']}": each["sentence"], f"hint {each['key']}": each["hint"]}
    for step in _steps(about):
        name = step["function"]
        wording |= {f"step {name}": step["title"], f"prompt {name}": step["prompt"]}
    return wording


def _translation(path: Path, about: About, faults: Faults) -> Wording:
    table, own = (
        faults.table(path).allow("statement", "mistakes", "hints", "steps"),
        _wording(about),
    )
    title, statement = split_title(table.value("statement", str))
    wording = {"title": title or own["title"], "statement": statement}
    for kind in ("mistake", "hint"):
        keys = [each["key"] for each in about["mistakes"] if own[f"{kind} {each['key']}"]]
        section = table.section(f"{kind}s").allow(*keys)
        wording |= {f"{kind} {key}": section.value(key, str) for key in keys}
    names = [step["function"] for step in _steps(about)]
    steps = table.section("steps").allow(*names)
    for name in names:
        title, _, prompt = steps.value(name, str).strip().partition("\n")
        wording |= {f"step {name}": title.strip(), f"prompt {name}": prompt.strip()}
    for name, translated in wording.items():
        faults.check_prose(path, f"the {name}", {"original": own[name], "translated": translated})
    return wording


def _first_sentence(text: str) -> tuple[str, str]:
    found = _FIRST_SENTENCE.fullmatch(text)
    return (found[1], found[2].strip()) if found else (text, "")


def _summary(statement: str) -> str:
    return _first_sentence(" ".join(statement.partition("\n\n")[0].split())[:400])[0]
