"""Weights, numbers and keys, as all the question formats need them."""

import re
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction

from eigengrade.chapters import typed_answers
from eigengrade.chapters.questions import CHOICE_KINDS, MOST_PARTS, PART_KINDS, SIMPLE_KINDS

from .records import Answer, Question, Skip

ANY = "*"
_MOST_ANSWERS = 100
_POINTS_AT_OTHERS = re.compile(r"of the (?:above|preceding)|以上|上述", re.I)


def number(text: str) -> Decimal:
    """A comma is taken as Moodle takes it, for a decimal point, unless it may group thousands."""
    try:
        if "%" not in text:
            return typed_answers.read_number(text)
    except typed_answers.Ambiguous:
        raise Skip("ambiguous-number", text) from None
    except typed_answers.Unreadable:
        pass
    raise Skip("not-a-number", text)


def weight(percent: str) -> Fraction:
    """33.33333 means a third, so that three of them make full marks."""
    given = Fraction(round(number(percent) * 10_000), 1_000_000)
    if abs(given) > 1:
        raise Skip("weight", percent)
    simple = given.limit_denominator(20)
    return simple if abs(simple - given) < Fraction(1, 2500) else given


def percent(weight: Fraction) -> str:
    return plain(Decimal(f"{float(100 * weight):.5f}"))


def plain(value: Decimal) -> str:
    return f"{typed_answers.EXACT.normalize(value):f}" if value else "0"


def around(value: Decimal, margin: Decimal) -> str:
    ends = (
        typed_answers.EXACT.subtract(value, abs(margin)),
        typed_answers.EXACT.add(value, abs(margin)),
    )
    return f"[{plain(ends[0])}, {plain(ends[1])}]"


def middle(low: Decimal, high: Decimal) -> Decimal:
    return typed_answers.EXACT.divide(typed_answers.EXACT.add(low, high), 2)


def center_and_margin(interval: str) -> tuple[str, str]:
    low, high = typed_answers.ends_of(interval)
    return plain(center := middle(low, high)), plain(typed_answers.EXACT.subtract(high, center))


def near(text: str, margin: str, share: Fraction, feedback: str) -> Answer:
    if text.strip() == ANY:
        return Answer(ANY, share, feedback, typed_answers.ANY_NUMBER)
    value = number(text)
    return Answer(plain(value), share, feedback, around(value, number(margin.strip() or "0")))


def true_or_false(is_true: bool, if_true: str = "", if_false: str = "") -> list[Answer]:
    return [
        Answer("True", Fraction(is_true), if_true),
        Answer("False", Fraction(not is_true), if_false),
    ]


def checked(question: Question) -> Question:
    """Raises `Skip` unless it can be asked and marked."""
    if not question.prompt:
        raise Skip("no-prompt")
    if len(question.parts) > MOST_PARTS:
        raise Skip("many-parts")
    if question.kind in PART_KINDS and not question.parts:
        raise Skip("no-key")
    points = Decimal(0) if question.kind == "description" else question.points
    # In their given order, a matching's choices would give its key away.
    parts = [replace(_markable(_distinct(p)), keeps_order=p.keeps_order) for p in question.parts]
    return _markable(replace(question, points=points, parts=parts))


def _distinct(part: Question) -> Question:
    """A choice that is listed twice is offered once, for the better of its credits."""
    best = {answer.text: answer for answer in sorted(part.answers, key=lambda a: a.weight)}
    choices = [best[text] for text in dict.fromkeys(answer.text for answer in part.answers)]
    return replace(part, answers=choices) if part.kind == "single" else part


def _markable(question: Question) -> Question:
    answers = [answer for answer in question.answers if answer.text]
    if any(answer.weight > 0 and not answer.text for answer in question.answers):
        raise Skip("blank-key")
    if len(answers) > _MOST_ANSWERS or not 0 <= question.points <= 1_000_000:
        raise Skip("too-long")
    if question.kind in CHOICE_KINDS and len(answers) < 2:
        raise Skip("one-option")
    if (
        question.kind in SIMPLE_KINDS
        and question.kind != "essay"
        and not any(
            answer.weight > 0 and answer.interval != typed_answers.ANY_NUMBER for answer in answers
        )
    ):
        raise Skip("no-key")
    points_at_others = any(_POINTS_AT_OTHERS.search(answer.text) for answer in answers)
    return replace(
        question,
        answers=answers,
        title=" ".join(question.title.split())[:200],
        category=" ".join(question.category.split())[-200:],
        remarks={outcome: text for outcome, text in question.remarks.items() if text},
        keeps_order=question.kind in CHOICE_KINDS and (question.keeps_order or points_at_others),
    )


def moodle_category(path: str) -> str:
    """Without the context that Moodle puts first. Two slashes are one that belongs to a name."""
    return re.sub(r"^(?:\$\w+\$(?:/|$))?(?:top(?:/|$))?", "", path.strip())
