"""What a student's drawn, written and uploaded answers were given."""

from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.response import TemplateResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from eigengrade.accounts.authentication import caller
from eigengrade.courses.access import for_members
from eigengrade.courses.models import Enrollment, Item
from eigengrade.courses.selectors import readable_by
from eigengrade.gradebook.activities import titles
from eigengrade.gradebook.book import Book
from eigengrade.gradebook.marking_queue import answer_of, answers_to_mark, question_of
from eigengrade.marking.models import HandMark
from eigengrade.marking.questions import Answer, Question
from eigengrade.web.arrival import arrived_at


@dataclass(frozen=True)
class Entry:
    question: Question
    answer: Answer
    handed_in_at: datetime
    mark: HandMark | None  # If the reader may see one.


@for_members
@require_safe
@never_cache
def marks(request: HttpRequest, me: Enrollment, person: UUID, item: int) -> HttpResponse:
    student = get_object_or_404(me.course.enrollments, public_id=person)
    if student != me and not me.is_staff:
        raise Http404
    book = Book(me.course, arrived_at(), pk=item)
    if not (known := (book.row(student) if me.is_staff else book.own_row(student)).marks):
        raise Http404
    context = {
        "tab": "gradebook" if me.is_staff else "grades",
        "student": student,
        "mark": known[0],
        "titles": titles(me.course),
        "entries": _entries(me, student, known[0].item),
    }
    return TemplateResponse(request, "gradebook/marking/marks.html", context)


@require_safe
def mark(request: HttpRequest, mark: UUID) -> HttpResponse:
    """Where a finding's source is."""
    found = get_object_or_404(HandMark.objects.filter(readable_by(caller(request))), pk=mark)
    student = found.enrollment
    return redirect("marks", student.course_id, student.public_id, found.rubric.item_id)


def _entries(me: Enrollment, student: Enrollment, item: Item) -> list[Entry]:
    """Each answer that waits for a mark, and each that has one."""
    given = student.hand_marks.filter(rubric__item=item, marked_at__isnull=False)
    shown = given if item.are_marks_released or me.is_staff else given.none()
    marks = {(mark.rubric.question, mark.digest): mark for mark in shown.order_by("-handed_in_at")}
    places = {
        (part.key, part.digest): (attempt.source, attempt.received_at)
        for _item, attempt, part in answers_to_mark(me.course, [item], [student.pk])
    }
    places |= {key: (mark.source, mark.handed_in_at) for key, mark in marks.items()}
    return [
        Entry(
            question_of(me.course, item, key[0]), answer_of(item, source, *key), at, marks.get(key)
        )
        for key, (source, at) in places.items()
        if source
    ]
