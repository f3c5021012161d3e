"""What the gradebook and the marking queue read."""

from collections.abc import Collection
from datetime import datetime
from decimal import Decimal
from typing import Any
from uuid import UUID

from django.db.models import Exists, OuterRef
from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext as _

from eigengrade.chapters.markup import excerpt
from eigengrade.courses import attempts as raw
from eigengrade.courses.models import Course, Enrollment, Item
from eigengrade.marking import questions as by_hand
from eigengrade.web.language import reader_language

from .bank import Bank
from .models import Answer, Attempt


def titles(course: Course) -> dict[str, str]:
    quizzes = Bank(course).quizzes.values()
    return {quiz.key: _("Quiz: %(title)s") % {"title": quiz.title} for quiz in quizzes}


def attempts(items: Collection[int], enrollments: Collection[int] | None) -> list[raw.Attempt]:
    """One that is under way has no score yet."""
    found = Attempt.objects.filter(item__in=items)
    if enrollments is not None:
        found = found.filter(enrollment__in=enrollments)
    answered = Answer.objects.filter(attempt=OuterRef("pk"), response__isnull=False)
    empty = found.filter(~Exists(answered), earned=0)
    fields = "enrollment", "item", "received_at", "earned", "out_of"
    return [
        *raw.read_attempts(found.filter(essays__isnull=True).exclude(pk__in=empty), *fields),
        *(attempt.for_the_gradebook() for attempt in found.filter(essays__isnull=False)),
        *(attempt._replace(is_empty=True) for attempt in raw.read_attempts(empty, *fields)),
    ]


def work(
    request: HttpRequest, student: Enrollment, item: Item, counted_at: datetime | None
) -> dict[str, Any]:
    made = student.quiz_attempts.filter(item=item).select_related("item__assignment")
    return {"attempts": made.order_by("-started_at"), "counted_at": counted_at}


def questions(course: Course, item: Item) -> list[by_hand.Question]:
    bank = Bank(course)
    keys = quiz.questions if (quiz := bank.quizzes.get(item.key)) else []
    return [
        by_hand.Question(key, excerpt(prompt), prompt, Decimal(posed.points))
        for key in keys
        if (posed := bank.questions[key].template).is_essay
        for prompt in [posed.prompt[reader_language()]]
    ]


def answer(source: UUID, part: raw.Part) -> by_hand.Answer:
    found = Answer.objects.get(attempt=source, question=part.key)
    return by_hand.Answer(address=reverse("answer", args=[found.pk]), text=found.response or "")
