"""Cloze deletions, written as in Anki: `{{c1::answer}}` or `{{c1::answer::hint}}`.

Each number makes one card, and `{{c1,2::answer}}` is on two. A deletion may hold another, hold a
formula or code, or sit inside one. Braces are counted, so the `}}` of `\\frac{a}{\\sqrt{b}}` does
not end it.
"""

import re
from bisect import bisect_right
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

from math_core import LatexError

from .limits import OverLimit
from .markup import check_formulas

_MOST_DEPTH = 8
_OPENING = r"\{\{[cC]([1-9]\d?(?:,[1-9]\d?)*+)::"
_MARKS = re.compile(rf"{_OPENING}|\\(?!\{{\{{[cC]\d)[\\{{}}]|::|[{{}}]")
_LITERAL = re.compile(
    r"(?P<fenced>^[ >]*+(?P<fence>`{3,}+(?![^\n]*`)|~{3,}+).*?(?:^[ >]*+(?P=fence)|\Z))"
    # With a dollar sign, an indented line is more likely a list's, and holds a formula.
    r"|(?P<indented>(?:\A|(?<=\n\n))(?:(?: {4}|\t)[^\n$]*+(?:\n|\Z))+)"
    r"|(?P<code>(?<![\\`])(?P<ticks>`++)(?:(?!\n\n).)+?(?<!`)(?P=ticks)(?!`))"
    r"|(?P<math>(?<!\\)(?:\$\$.+?(?<!\\)\$\$|\$(?!\s)[^$]+?(?<![\s\\])\$(?!\d)))",
    re.DOTALL | re.MULTILINE,
)
_BLOCK = re.compile(r"^(?: {4}|\t| *(?:[-+*#>|]+|\d+[.)])(?: |$))", re.MULTILINE)
_JOINER = "\u2060"  # Invisible. Stars between a letter and punctuation would stay stars.
_TIGHT = re.compile(r"[{}]|(?![\u2e80-\U0003ffff])[^\W_]")


class BadCloze(ValueError):
    """Its argument is `unclosed`, `empty`, or `nested` for one in a hint or too deep."""


@dataclass
class Deletion:
    numbers: list[int]
    start: int
    answer_start: int
    answer_end: int = 0
    end: int = 0
    hint: str = ""
    within: str = ""  # A group of `_LITERAL`, or blank in prose.
    inner: list["Deletion"] = field(default_factory=list)


def numbers(text: str) -> list[int]:
    found, waiting = set[int](), _deletions(text)
    while waiting:
        found.update((deletion := waiting.pop()).numbers)
        waiting += deletion.inner
    return sorted(found)


def asking(text: str, number: int) -> str:
    """Markdown, with the deletions of this number blank and the others filled in."""

    def blank(deletion: Deletion, answer: str) -> str:
        hint = " ".join(deletion.hint.split())
        if deletion.within == "math":
            return _blank_in_math(hint)
        if deletion.within:
            return f"[{hint.replace('`', '') or '…'}]"
        return _bold(rf"\[{hint or '…'}\]", text, deletion)

    return _filled(text, number, blank)


def answering(text: str, number: int) -> str:
    def stressed(deletion: Deletion, answer: str) -> str:
        if deletion.within == "math":
            return rf"\underline{{{answer}}}"
        # Markdown does not take stars beside a dollar sign and a letter for emphasis.
        if deletion.within or re.search(r"\$|```|~~~|\*\*", answer):
            return answer
        return "\n\n".join(
            part if not part or _BLOCK.search(part) else _bold(part.strip(), text, deletion)
            for part in re.split(r"\n\s*\n", answer)
        )

    return _filled(text, number, stressed)


def rewritten(text: str, write: Callable[[Deletion, str], str]) -> str:
    """`write` is given each deletion and its answer, in which the inner ones are written."""
    literals = list(_LITERAL.finditer(text))
    edges = [edge for literal in literals for edge in literal.span()]

    def between(start: int, end: int, deletions: list[Deletion]) -> str:
        pieces = []
        for deletion in deletions:
            place, is_inside = divmod(bisect_right(edges, deletion.start), 2)
            deletion.within = (literals[place].lastgroup or "") if is_inside else ""
            answer = between(deletion.answer_start, deletion.answer_end, deletion.inner)
            pieces += [text[start : deletion.start], write(deletion, answer.strip())]
            start = deletion.end
        return "".join(pieces) + text[start:end]

    return between(0, len(text), _deletions(text))


def _deletions(text: str) -> list[Deletion]:
    """The outermost ones."""
    opened, depths, at = [whole := Deletion([], 0, 0)], [0], 0
    while mark := _MARKS.search(text, at):
        at, last = mark.end(), opened[-1]
        if mark[1]:
            if last.answer_end or len(opened) > _MOST_DEPTH:
                raise BadCloze("nested")
            opened.append(Deletion([*map(int, mark[1].split(","))], mark.start(), at))
            depths.append(0)
        elif last is whole:
            continue
        elif mark[0] == "::":
            last.answer_end = last.answer_end or mark.start()
        elif depths[-1] == 0 and text.startswith("}}", mark.start()):
            at = last.end = mark.start() + 2
            last.answer_end = last.answer_end or mark.start()
            last.hint = text[last.answer_end + 2 : mark.start()].strip()
            if not text[last.answer_start : last.answer_end].strip():
                raise BadCloze("empty")
            del opened[-1], depths[-1]
            opened[-1].inner.append(last)
        else:
            depths[-1] = max(0, depths[-1] + {"{": 1, "}": -1}.get(mark[0], 0))
    # Stored notes may have an open `{{c1,2::`, which was once plain text.
    if any(len(deletion.numbers) == 1 for deletion in opened):
        raise BadCloze("unclosed")
    return [inner for deletion in opened for inner in deletion.inner]


def _filled(text: str, number: int, asked: Callable[[Deletion, str], str]) -> str:
    def write(deletion: Deletion, answer: str) -> str:
        shown = asked(deletion, answer) if number in deletion.numbers else answer
        # As one group, so that it can be an exponent.
        return f"{{{shown}}}" if deletion.within == "math" else shown

    return rewritten(text, write)


def _bold(words: str, text: str, deletion: Deletion) -> str:
    before, after = text[: deletion.start][-1:], text[deletion.end : deletion.end + 1]
    first = _JOINER * bool(_TIGHT.match(before) and not words[0].isalnum())
    last = _JOINER * bool(_TIGHT.match(after) and not words[-1].isalnum())
    return f"**{first}{words}{last}**{_JOINER * (after == '{')}"


def _blank_in_math(hint: str) -> str:
    """A hint is LaTeX if it looks so and renders, and otherwise words."""
    words = re.sub(r"[{}%#&_$]", r"\\\g<0>", hint.replace("\\", "∖").replace("^", "ˆ"))
    readings = [hint] * bool(re.search(r"[\\^]|\b\w_", hint)) + [rf"\text{{{words}}}"] * bool(hint)
    for reading in readings:
        with suppress(LatexError, OverLimit):
            check_formulas([blank := rf"[\,{reading}\,]"])
            return blank
    return r"[\,?\,]"
