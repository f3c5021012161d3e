"""Reads a topic's quiz.toml and questions.py. The format is described in docs/questions.md."""

from decimal import Decimal
from pathlib import Path
from typing import Any

from .files import Faults, Table
from .markup import PLACEHOLDER
from .questions import CHOICE_KINDS, SIMPLE_KINDS, Option, Posed, key_fault
from .typed_answers import Unreadable, gist, read_number
from .variants import Question, is_clear

_KEY_FAULTS = {
    "no-key": "no option is right",
    "no-wrong-option": "every option is right",
    "essay-with-options": "an essay has no options",
    "many-keys": "more than one option is right",
}


def load_questions(folder: Path, faults: Faults) -> list[Question]:
    if not (folder / "quiz.toml").exists():
        return []
    table, path = faults.table(folder / "quiz.toml"), folder / "questions.py"
    defined = (faults.execute(path) or {}) if path.exists() else {}
    return [_question(key, table.section(key), defined) for key in table.names()]


def _question(key: str, table: Table, defined: dict[str, Any]) -> Question:
    before, kind = table.fault_count, table.value("kind", str)
    table.allow("kind", "generated", "prompt", "options", *["tolerance"] * (kind == "numeric"))
    if kind not in SIMPLE_KINDS:
        table.fault(f"{key}.kind must be one of {', '.join(SIMPLE_KINDS)}")
    draw = None
    if is_generated := table.flag("generated"):
        name = key.replace("-", "_")
        if not callable(draw := defined.get(name)):
            table.fault(f"{key} is generated, so questions.py must define {name}(rng)")
    listed = table.section("options")
    posed = Posed(
        kind=kind,
        prompt=table.text("prompt"),
        options=[
            _option(name, listed.section(name), kind, is_generated) for name in listed.names()
        ],
        tolerance=_number(table, "tolerance") if kind == "numeric" else "0",
    )
    if table.fault_count == before and (fault := _fault(posed, is_generated)):
        table.fault(f"{key}: {fault}")
    return Question(key, posed, draw)


def _option(key: str, table: Table, kind: str, is_generated: bool) -> Option:
    given: dict[str, Any] = {}
    if kind in CHOICE_KINDS:
        given["text"] = table.text("text")
    elif kind == "text":
        given["accepts"] = [str(answer) for answer in table.value("accepts", list)]
    elif not is_generated:
        given["value"] = _number(table, "value")
    right = table.flag("right")
    table.allow("right", "why", *given, *["misconception"] * (not right))
    link = table.value("misconception", str) if "misconception" in table else None
    return Option(key=key, right=right, why=table.text("why"), misconception=link, **given)


def _number(table: Table, name: str) -> str:
    """Written in quotes, so that it never passes through a float."""
    try:
        return f"{read_number(table.value(name, str) or '0'):f}"
    except Unreadable:
        table.fault(f"{table.prefix}{name} is not a number")
        return "0"


def _fault(posed: Posed, is_generated: bool) -> str | None:
    if fault := key_fault(posed.kind, posed.options):
        return _KEY_FAULTS[fault]
    if Decimal(posed.tolerance) < 0:
        return "the tolerance is negative"
    if posed.kind == "text":
        answers = [a for option in posed.options for a in set(map(gist, option.accepts))]
        if "" in answers or len(set(answers)) < len(answers):
            return "an answer is empty, or is accepted by two options"
    if is_generated:
        return None
    if PLACEHOLDER.search(str(posed)):
        return "it has a placeholder, and is not generated"
    return None if is_clear(posed) else "two options are the same, or within three tolerances"
