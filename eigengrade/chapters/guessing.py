"""Whether a bank's keys can be told from the look of the options, without reading the questions."""

import re
from collections.abc import Iterator
from fractions import Fraction
from math import sqrt

from .questions import Posed

ENOUGH_TO_JUDGE = 20  # Single-choice questions.
MOST_DEVIATIONS = 2  # Standard ones, from what chance would give.

CLUES = {
    "en": {
        "a hedge": r"(?i)\b(may|might|can|could|probably|likely|"
        r"usually|often|sometimes|tends?|need not)\b",
        "an absolute": r"(?i)\b(always|never|must|only|every|all|cannot|"
        r"exactly|guarantee[sd]?|proves?)\b",
        "talk of a fault": r"(?i)\b(bugs?|mistakes?|wrong|broken)\b",
    },
    "zh-hant": {
        "a hedge": "可能|或許|也許|通常|往往|有時|多半|大概|未必|不一定|不見得",
        "an absolute": "(?<!不)一定|必定|必須|必然|總是|永遠|絕不|"
        "絕對(?!值)|只有|只能|所有|保證|完全",
        "talk of a fault": "錯誤|有誤|出錯|寫錯|算錯|bug",
    },
}


def giveaways(questions: list[Posed], language: str) -> Iterator[str]:
    singles = [question for question in questions if question.kind == "single"]
    if len(singles) >= ENOUGH_TO_JUDGE:
        yield from _by_length(singles, language)
    for kind in ("single", "multiple"):
        for name, pattern in CLUES[language].items():
            marked = [
                (option.right, sum(o.right for o in question.options) / len(question.options))
                for question in questions
                for option in question.options
                if question.kind == kind and re.search(pattern, option.text[language])
            ]
            right, chances = sum(is_right for is_right, _ in marked), [p for _, p in marked]
            if len(singles) >= ENOUGH_TO_JUDGE and _is_unlikely(right, chances):
                yield (
                    f"in {language}, {right} of {len(marked)} {kind}-choice options with {name} "
                    f"are right, where chance gives {sum(chances):.1f}"
                )


def _by_length(singles: list[Posed], language: str) -> Iterator[str]:
    """For each rank from the longest. Options of one length share their ranks."""
    shares: dict[int, Fraction] = {}
    for question in singles:
        lengths = sorted((len(option.text[language]) for option in question.options), reverse=True)
        own = next(len(option.text[language]) for option in question.options if option.right)
        for rank in (rank for rank, length in enumerate(lengths) if length == own):
            shares[rank] = shares.get(rank, Fraction(0)) + Fraction(1, lengths.count(own))
    for rank in range(max(len(question.options) for question in singles)):
        chances = [1 / len(q.options) for q in singles if len(q.options) > rank]
        if _is_unlikely(count := float(shares.get(rank, 0)), chances):
            yield (
                f"in {language}, the key is number {rank + 1} by length in {count:.0f} of "
                f"{len(chances)} single choices, where chance gives {sum(chances):.1f}"
            )


def _is_unlikely(count: float, chances: list[float]) -> bool:
    deviation = sqrt(sum(p * (1 - p) for p in chances))
    return abs(count - sum(chances)) > MOST_DEVIATIONS * deviation + 0.5
