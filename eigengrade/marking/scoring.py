"""Which of a student's attempts staff mark, and what their attempts come to with those marks."""

from collections.abc import Collection, Mapping, Sequence
from fractions import Fraction

from eigengrade.courses.attempts import Attempt
from eigengrade.courses.deadlines import Terms
from eigengrade.courses.models import Item, Keep

from .models import HandMark, Rubric, RubricLine, points_left

Shares = Mapping[tuple[int, int, str, str], Fraction]  # By enrollment, item, question and digest.


def released_shares(items: Collection[int], enrollments: Collection[int] | None) -> Shares:
    rubrics = Rubric.objects.filter(item__in=items, item__are_marks_released=True)
    if not (by_id := rubrics.in_bulk()):
        return {}
    costs = dict(RubricLine.objects.filter(rubric__in=rubrics).values_list("pk", "costs"))
    marks = HandMark.objects.filter(rubric__in=rubrics, marked_at__isnull=False)
    if enrollments is not None:
        marks = marks.filter(enrollment__in=enrollments)
    shares = {}
    for student, id, digest, lines, adjustment in marks.values_list(
        "enrollment", "rubric", "digest", "lines", "adjustment"
    ):
        rubric = by_id[id]
        points = points_left(
            rubric.out_of, (costs[line] for line in lines if line in costs), adjustment
        )
        key = student, rubric.item_id, rubric.question, digest
        shares[key] = Fraction(points) / Fraction(rubric.out_of)
    return shares


def to_be_marked(attempts: Sequence[Attempt], item: Item, terms: Terms) -> list[Attempt]:
    """The last. If the best counts, also the latest of those that could earn the most."""

    def at_most(attempt: Attempt) -> Fraction:
        share = _by_machine(attempt) + sum(part.share for part in attempt.parts)
        lost = item.assignment.penalty(terms.days_late(attempt.received_at))
        return share * (100 - Fraction(lost))

    graded = sorted((a for a in attempts if a.out_of and not a.is_empty), reverse=True)
    best = [max(graded, key=at_most)] if graded and item.assignment.keep == Keep.BEST else []
    return list(dict.fromkeys([*graded[:1], *best]))


def with_marks(
    attempts: Sequence[Attempt], item: Item, terms: Terms, shares: Shares
) -> Sequence[Attempt]:
    """One student's. While a mark is awaited, only an attempt that was marked before has a score.

    After that, an answer that was replaced before anyone marked it earns nothing.
    """
    if not any(attempt.parts for attempt in attempts):
        return attempts
    is_waiting = any(total(each, shares) is None for each in to_be_marked(attempts, item, terms))

    def scored(attempt: Attempt) -> Attempt:
        if is_waiting and not (attempt.parts and total(attempt, shares) is not None):
            return attempt._replace(earned=None, out_of=None, is_unmarked=True)
        earned, out_of = _so_far(attempt, shares).as_integer_ratio()
        return attempt._replace(earned=earned, out_of=out_of)

    return [scored(attempt) if attempt.out_of else attempt for attempt in attempts]


def total(attempt: Attempt, shares: Shares) -> Fraction | None:
    """None until every part has a mark that is released."""
    keys = ((*attempt[:2], part.key, part.digest) for part in attempt.parts)
    return _so_far(attempt, shares) if all(key in shares for key in keys) else None


def _so_far(attempt: Attempt, shares: Shares) -> Fraction:
    by_hand = (p.share * shares.get((*attempt[:2], p.key, p.digest), 0) for p in attempt.parts)
    return min(_by_machine(attempt) + sum(by_hand), Fraction(1))


def _by_machine(attempt: Attempt) -> Fraction:
    return Fraction(attempt.earned or 0, attempt.out_of or 1)
