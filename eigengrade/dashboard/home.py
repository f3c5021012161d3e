"""What a student's first page shows."""

from datetime import datetime
from typing import Any

from django.utils.translation import gettext as _

from eigengrade.courses.models import Enrollment
from eigengrade.courses.selectors import open_findings
from eigengrade.gradebook.activities import titles_for
from eigengrade.gradebook.book import Book
from eigengrade.threads.selectors import unread_by

from .path import current, following, path_of


def home_of(student: Enrollment, now: datetime) -> dict[str, Any]:
    row, catalog = Book(student.course, now).own_row(student), student.course.misconceptions
    scores, named = current(row, now), titles_for(student, now)
    steps = path_of(student, scores, now)
    by_key = {key: title for (_kind, key), title in named.items()}  # A mark does not say its kind.
    return {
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
            for f in open_findings(student, now)
        ],
    }
