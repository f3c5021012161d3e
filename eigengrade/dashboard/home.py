"""What is due for one student, and the most useful thing to do next."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.utils.translation import gettext as _

from eigengrade.courses.models import Enrollment
from eigengrade.courses.selectors import open_findings
from eigengrade.gradebook.activities import titles_for
from eigengrade.gradebook.book import Book
from eigengrade.gradebook.policy import Mark, Score
from exercises.models import KIND
from exercises.selectors import next_to_do, progress


@dataclass(frozen=True)
class Due:
    score: Score
    left: list[Mark]  # What could still earn points.
    days_late: int


def home_of(student: Enrollment, now: datetime) -> dict[str, Any]:
    row, exercises = Book(student.course, now).own_row(student), progress(student)
    due = sorted(
        filter(None, (_due(score, now) for score in row.scores)),
        key=lambda entry: (not entry.left, entry.days_late > 0, entry.score.terms.due_at),
    )
    catalog = student.course.misconceptions
    findings = open_findings(student, now)
    shaky = (exercises.get(f.item_key) for f in findings if f.item_kind == KIND)
    named = titles_for(student, now)
    by_key = {key: title for (_kind, key), title in named.items()}  # A mark does not say its kind.
    return {
        "student": student,
        "titles": named,
        "row": row,
        "due": due,
        "upcoming": [score for score in row.scores if now < score.terms.opens_at],
        "to_review": [
            (
                catalog[f.key],
                named.get((f.item_kind, f.item_key)) or by_key.get(f.item_key, _("Practice")),
                f,
            )
            for f in findings
        ],
        # In this order: work for points, then an idea to put right, then something new.
        "next_due": next((entry for entry in due if entry.left), None),
        "next_fix": next(filter(None, shaky), None),
        "next_new": next_to_do(exercises.values()),
    }


def _due(score: Score, now: datetime) -> Due | None:
    """Work that is open, until its deadline has passed with nothing more to be gained."""
    terms, days_late = score.terms, score.terms.days_late(now)
    left = [mark for mark in score.marks if _can_improve(mark, score, days_late)]
    return Due(score, left, days_late) if terms.is_open(now) and (left or not days_late) else None


def _can_improve(mark: Mark, score: Score, days_late: int) -> bool:
    most = score.terms.max_attempts
    if mark.override or mark.is_unmarked:
        return False
    if days_late if mark.item.is_review else most and mark.attempts >= most:
        return False
    on_offer = mark.item.points * (100 - score.assignment.penalty(days_late)) / 100
    return on_offer > (mark.points or 0)
