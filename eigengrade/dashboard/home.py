"""What a student's first page shows."""

from datetime import datetime
from typing import Any

from django.utils.translation import gettext as _

from eigengrade.chapters.chapter import Problem
from eigengrade.courses.models import Enrollment, Finding
from eigengrade.gradebook.activities import titles_for
from eigengrade.gradebook.book import Book
from eigengrade.threads.selectors import unread_by
from exercises.selectors import progress
from flashcards.mistake_cards import learned_since

from .path import current, following, path_of


def home_of(student: Enrollment, findings: list[Finding], now: datetime) -> dict[str, Any]:
    row, catalog = Book(student.course, now).own_row(student), student.course.misconceptions
    scores, named = current(row, now), titles_for(student, now)
    steps = path_of(student, scores, now)
    by_key = {key: title for (_kind, key), title in named.items()}  # A mark does not say its kind.
    return {
        "fresh": _fresh_exercises(student, findings),
        "student": student,
        "row": row,
        "unread": unread_by(student),
        "due": [(score, score.terms.days_late(now)) for score in scores],
        "steps": steps,
        "next": following(steps, "") or following(path_of(student, [], now), ""),
        "upcoming": [score for score in row.scores if now < score.terms.opens_at],
        "to_review": [
            (
                catalog[f.key],
                named.get((f.item_kind, f.item_key)) or by_key.get(f.item_key, _("Practice")),
                f,
            )
            for f in findings
        ],
    }


def _fresh_exercises(student: Enrollment, findings: list[Finding]) -> dict[str, Problem | None]:
    """For each misconception whose card is learned, the easiest untried exercise on that point."""
    if not (learned := learned_since(student, findings)):
        return {}
    untried = [e.content for e in progress(student).values() if not (e.attempts or e.is_hidden)]
    untried.sort(key=lambda content: (content.is_extension, content.difficulty))
    return {key: next((c for c in untried if key in c.misconceptions), None) for key in learned}
