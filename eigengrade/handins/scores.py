"""What the gradebook and the marking queue read."""

from collections.abc import Collection
from datetime import datetime
from fractions import Fraction
from typing import Any
from uuid import UUID

from django.http import HttpRequest
from django.urls import reverse

from eigengrade.courses.attempts import Attempt, Part
from eigengrade.courses.models import FILE, Course, Enrollment, Item
from eigengrade.marking.questions import Answer, Question
from eigengrade.web.language import reader_language

from .models import HandIn
from .services import handed_in


def titles(course: Course) -> dict[str, str]:
    return {each.key: str(each) for each in course.file_requests.defer("instructions")}


def attempts(items: Collection[int], enrollments: Collection[int] | None) -> list[Attempt]:
    found = HandIn.objects.filter(item__in=items)
    if enrollments is not None:
        found = found.filter(enrollment__in=enrollments)
    rows = found.values_list("enrollment", "item", "received_at", "file__digest", "pk")
    return [
        Attempt(student, item, at, 0, 1, parts=(Part(FILE, Fraction(1), digest),), source=id)
        for student, item, at, digest, id in rows
    ]


def work(
    request: HttpRequest, student: Enrollment, item: Item, counted_at: datetime | None
) -> dict[str, Any]:
    return {"attempts": handed_in(student, item)}


def questions(course: Course, item: Item) -> list[Question]:
    return [
        Question(FILE, str(each), each.instructions[reader_language()], item.points)
        for each in course.file_requests.filter(key=item.key)
    ]


def answer(source: UUID, part: Part) -> Answer:
    file = HandIn.objects.select_related("file").defer("file__data").get(pk=source).file
    return Answer(address=reverse("attachment", args=[file.pk]), file=file)
