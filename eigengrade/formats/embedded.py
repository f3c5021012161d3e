"""Moodle's embedded answers, such as {1:SHORTANSWER:=PCA#Yes~SVD#No}, both ways."""

import re
from collections.abc import Callable
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from html import escape, unescape

from eigengrade.chapters import typed_answers
from eigengrade.chapters.questions import BLANK

from . import answers, parts
from .html_out import html_of
from .records import Answer, Question, Skip

_EMBEDDED = re.compile(
    r"\{([0-9]{0,3}):([A-Z_]{2,20}):((?:[^\\}{]|\\.|\{(?![0-9]*:[A-Z]))*+)\}", re.S
)
_ANSWER = re.compile(r"\s*(?:(=)|%(-?[0-9.,]+)%)?(.*?)(?:(?<![\\&])#(.*))?", re.S)
_KINDS = {
    "text": re.compile("SHORTANSWER(_C)?|SAC?|MWC?"),
    "numeric": re.compile("NUMERICAL|NM"),
    "single": re.compile("MULTICHOICE(_[VH]?S?)?|MC[VH]?S?"),
}


def read(text: str, prose: Callable[[str], str]) -> tuple[str, list[Question]]:
    """The prompt, and a part for each of its blanks."""
    found: list[Question] = []

    def blank(embedded: re.Match[str]) -> str:
        found.append(_part(*embedded.groups(), prose=prose))
        return parts.stand_in(len(found))

    if re.search(r"\{[0-9]{0,3}:[A-Z_]{2,20}:", text := _EMBEDDED.sub(blank, text)):
        raise Skip("blanks")  # One that is not closed would show its key.
    return parts.with_blanks(prose(text), len(found)), found


def write(html: str, question: Question) -> str:
    written = {str(number): _written(part) for number, part in enumerate(question.parts, 1)}
    return BLANK.sub(lambda found: written.get(found[1], found[0]), html)


def _part(points: str, type_: str, listed: str, *, prose: Callable[[str], str]) -> Question:
    if not (kind := next((k for k, names in _KINDS.items() if names.fullmatch(type_)), None)):
        raise Skip("kind", type_)
    given = []
    for typed in filter(str.strip, re.split(r"(?<!\\)~", listed)):
        found = _ANSWER.fullmatch(typed)
        assert found
        share = answers.weight(found[2]) if found[2] else Fraction(bool(found[1]))
        text, why = (re.sub(r"\\([}#~])", r"\1", each or "").strip() for each in found.groups()[2:])
        if kind == "numeric":
            value, _, margin = text.partition(":")
            given.append(answers.near(value, margin, share, prose(why)))
        else:
            given.append(
                Answer(prose(text) if kind == "single" else unescape(text), share, prose(why))
            )
    part = Question(kind, "", given, points=Decimal(int(points or 1) or 1))
    if kind == "single":
        return replace(part, keeps_order=not type_.endswith("S"))
    return replace(part, minds_case=type_.endswith("C"))


def _written(part: Question) -> str:
    def safe(html: str) -> str:
        return re.sub("[}#]", r"\\\g<0>", html).replace("~", "&#126;")

    listed = []
    for answer in part.answers:
        text = html_of(answer.text) if part.kind == "single" else escape(answer.text, quote=False)
        if answer.interval not in ("", typed_answers.ANY_NUMBER):
            text = ":".join(answers.center_and_margin(answer.interval))
        why = answer.feedback and f"#{safe(html_of(answer.feedback))}"
        listed.append(f"%{round(100 * answer.weight)}%{safe(text)}{why}")
    type_ = {
        "text": "SHORTANSWER_C" if part.minds_case else "SHORTANSWER",
        "numeric": "NUMERICAL",
        "single": "MULTICHOICE" if part.keeps_order else "MULTICHOICE_S",
    }[part.kind]
    return f"{{{answers.plain(part.points)}:{type_}:{'~'.join(listed)}}}"
