"""What the gradebook and the marking queue read of labs."""

from collections.abc import Collection
from fractions import Fraction
from uuid import UUID

from django.urls import reverse

from eigengrade.courses.attempts import Attempt, Part
from eigengrade.courses.models import Course, Item
from eigengrade.marking.questions import Answer, Line, Question
from eigengrade.web.language import reader_language

from .lab_reports import with_figures
from .models import Evaluation, Regrade
from .scores import ATTEMPT_FIELDS, counting


def titles(course: Course) -> dict[str, str]:
    return {key: lab.title[reader_language()] for key, lab in course.labs.items()}


def attempts(
    items: Collection[int], enrollments: Collection[int] | None, as_if: Regrade | None = None
) -> list[Attempt]:
    rows = counting(items, enrollments, as_if).values_list(*ATTEMPT_FIELDS, "by_hand", "submission")
    found = []
    for student, item, at, earned, checked, by_hand, source in rows:
        total = checked and checked + sum(points for _key, points, _digest in by_hand)
        parts = (
            Part(key, Fraction(p, total), digest) for key, p, digest in by_hand or () if digest
        )
        found.append(Attempt(student, item, at, earned, total, parts=(*parts,), source=source))
    return found


def questions(course: Course, item: Item) -> list[Question]:
    if not (lab := course.labs.get(item.key)):
        return []

    def line(key: str, costs: int) -> Line:
        text = lab.mistakes[key]
        words = {lang: f"{t} {text.explanation[lang]}".strip() for lang, t in text.title.items()}
        return Line(words, costs, text.misconception or "")

    language = reader_language()
    return [
        Question(
            step.key,
            step.title[language],
            step.prompt[language],
            step.points,
            [line(*mistake) for mistake in step.mistakes.items()],
        )
        for step in lab.steps.values()
        if step.is_by_hand
    ]


def answer(source: UUID, part: Part) -> Answer:
    """With the student's own figures beside a text, which is about those."""
    evaluations = Evaluation.objects.filter(submission=source, report__isnull=False)
    for report in evaluations.order_by("-is_current").values_list("report", flat=True):
        steps = with_figures((report or {})["steps"])
        for step in (s for s in steps if (s["key"], s.get("digest")) == (part.key, part.digest)):
            others = [] if step["figures"] else steps
            return Answer(
                address=reverse("submission", args=[source]),
                text=step["text"],
                figures=step["figures"],
                background=[figure for other in others for figure in other["figures"]],
            )
    return Answer(address=reverse("submission", args=[source]))
