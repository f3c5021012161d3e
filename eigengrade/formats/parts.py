"""Builds the parts of matching, ordering and fill-in questions, for any format."""

import re
from collections.abc import Sequence
from fractions import Fraction

from eigengrade.chapters.questions import BLANK, MOST_PARTS

from .records import Answer, Question, Skip

# It passes through the conversion to Markdown as it is, which [[1]] might not.
_STAND_IN = re.compile("\ue000([0-9]+)\ue001(\\(?)")


def matched(pairs: Sequence[tuple[str, str]]) -> list[Question]:
    """An answer with nothing to match is a wrong choice for all."""
    choices = [answer for _, answer in pairs]
    return [choice(choices, answer, stem) for stem, answer in pairs if stem]


def in_order(items: Sequence[str]) -> list[Question]:
    return [choice(items, item) for item in items]


def choice(
    choices: Sequence[str], right: str, stem: str = "", *, keeps_order: bool = False
) -> Question:
    if len(choices) > 2 * MOST_PARTS:
        raise Skip("many-parts")
    given = [Answer(text, Fraction(text == right)) for text in choices]
    return Question("single", stem, given, keeps_order=keeps_order)


def key_of(part: Question) -> Answer:
    return max(part.answers, key=lambda answer: answer.weight)


def stand_in(number: int) -> str:
    if number > MOST_PARTS:
        raise Skip("many-parts")
    return f"\ue000{number}\ue001"


def with_blanks(markdown: str, count: int) -> str:
    """Puts a blank for each stand-in. A parenthesis after one must not make a link of it."""
    text = _STAND_IN.sub(lambda found: f"[[{found[1]}]]" + (found[2] and r"\("), markdown)
    if sorted(map(int, BLANK.findall(text))) != [*range(1, count + 1)]:
        raise Skip("blanks")
    return text
