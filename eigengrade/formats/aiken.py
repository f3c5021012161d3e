"""Aiken: a question, lettered options, and a line that names the answer."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from html import escape
from string import ascii_uppercase
from textwrap import dedent

from .answers import checked
from .containers import check_count
from .entries import Entry, entry_in
from .records import Answer, Place, Question, Reading, Skip

KEY = re.compile(r"^[^\S\n]*(?:ANSWER|答案)[^\S\n]*[:：](.*)", re.I | re.M)
_OPTION = re.compile(r"[(（]?([A-Za-zＡ-Ｚ])[).．）、](.*)")


@dataclass
class _Draft:
    line: int
    stem: list[str] = field(default_factory=list)
    options: list[tuple[str, str]] = field(default_factory=list)
    key: str | None = None


def read(text: str) -> Reading[Question]:
    reading = Reading[Question]()
    for draft in list(_drafts(text)):
        with entry_in(reading, Place(draft.line)) as entry:
            reading.items.append(checked(_question(draft, entry)))
    return reading


def _drafts(text: str) -> Iterator[_Draft]:
    draft, count, follows_blank = None, 0, False
    for number, typed in enumerate(text.split("\n"), 1):
        if not (line := typed.strip()):
            follows_blank = True
            continue
        key, option = KEY.match(line), _OPTION.match(line)
        letter = _letter(option[1]) if option else ""
        # A stem may begin as "K. Pearson" or "e.g." does, but options begin at A.
        is_option = option and (letter == "A" or (draft and draft.options))
        is_apart = follows_blank and not typed[0].isspace()
        if not draft or (not (key or is_option) and (draft.options or is_apart)):
            yield from [draft] if draft else []
            draft, count = _Draft(number), count + 1
            check_count(count)
        follows_blank = False
        if key:
            draft.key = key[1].strip()
            yield draft
            draft = None
        elif option and is_option:
            draft.options.append((letter, option[2]))
        else:
            draft.stem.append(typed.rstrip())
    yield from [draft] if draft else []


def _question(draft: _Draft, entry: Entry) -> Question:
    letters = "".join(letter for letter, _ in draft.options)
    if not draft.stem:
        raise Skip("no-prompt")
    if draft.key is None:
        raise Skip("no-answer-line")
    if len(letters) < 2:
        raise Skip("one-option")
    if not ascii_uppercase.startswith(letters):
        raise Skip("letters", letters)
    if (key := _letter(draft.key).strip("(). ")) not in set(letters):
        raise Skip("no-such-option", draft.key)
    options = [
        Answer(entry.prose(text, "plain"), Fraction(at == key)) for at, text in draft.options
    ]
    return Question("single", _prompt(draft.stem, entry), options, keeps_order=True)


def _prompt(stem: list[str], entry: Entry) -> str:
    """Indents make code of all but the first line, and of that too if it opens a block."""
    first, *rest = dedent("\n".join(stem)).split("\n")
    indented = next((line.strip() for line in rest if line[:1].isspace()), "")
    if not indented or entry.takes("indents-as-prose", indented):
        return entry.prose("\n".join(map(str.strip, stem)), "plain")
    if rest[0][:1].isspace() and first.endswith((":", "{")):
        first, rest = "", [first, *rest]
    code = escape(dedent("\n".join(rest)))
    return f"{entry.prose(first, 'plain')}\n\n{entry.prose(f'<pre>{code}</pre>', 'html')}".strip()


def _letter(text: str) -> str:
    return unicodedata.normalize("NFKC", text).upper()
