from datetime import datetime
from typing import Any
from uuid import UUID

from django.db.models import Case, Count, Max, Q, QuerySet, When

from eigengrade.courses.models import Course, Enrollment, Finding
from eigengrade.courses.selectors import still_open, students_of
from eigengrade.gradebook.book import Book
from eigengrade.gradebook.insight import STUCK_AFTER
from eigengrade.gradebook.overview import Overview
from exercises.efforts import efforts_in
from exercises.models import Evaluation, Status

from .models import Message, Outreach

About = Outreach.About


def threads_in(messages: QuerySet[Message]) -> QuerySet[Any]:
    """Those that wait for staff come first, and then the latest."""
    asked = Q(is_from_staff=False, is_open=True)
    threads = messages.values("enrollment", "kind", "key").annotate(
        last=Max("pk"),
        waiting=Max(Case(When(asked, then=1), default=0)),
        regrades=Count("pk", filter=asked & Q(asks_for_regrade=True)),
    )
    return threads.order_by("-waiting", "-last")


def unread_by(student: Enrollment) -> list[Message]:
    """The latest of each thread."""
    unread = student.messages.filter(is_from_staff=True, is_open=True).select_related("author")
    return list({(message.kind, message.key): message for message in unread}.values())[::-1]


def students_in_row(
    course: Course, about: str, key: str, section: str, now: datetime
) -> list[Enrollment]:
    """As Insight lists them."""
    students = students_of(course).filter(section=section) if section else students_of(course)
    if about == About.MISCONCEPTION:
        shown = still_open(Finding.objects.filter(enrollment__in=students, misconception__key=key))
        return list(students.filter(pk__in=shown.values("enrollment")))
    if about == About.EXERCISE:
        in_vain = efforts_in(course, students, {})[key].in_vain
        return [student for student in students if in_vain[student.pk] >= STUCK_AFTER]
    grades = Overview(Book(course, now, assignment=UUID(key)), list(students))
    return [student for each in grades.book.assignments for student in grades.idle(each)]


def recovered(outreach: Outreach, now: datetime) -> set[int]:
    """By their enrollments' ids: who has since shown that they have it right, or has begun."""
    written_to = Enrollment.objects.filter(pk__in=outreach.messages.values("enrollment"))
    if outreach.about == About.MISCONCEPTION:
        findings = Finding.objects.filter(
            enrollment__in=written_to, misconception__key=outreach.key
        )
        shown_right = findings.filter(shown=False).values_list("enrollment", flat=True)
        return set(shown_right) - set(still_open(findings).values_list("enrollment", flat=True))
    if outreach.about == About.EXERCISE:
        passed = Evaluation.objects.filter(
            is_current=True,
            status=Status.PASSED,
            submission__enrollment__in=written_to,
            submission__exercise__key=outreach.key,
        )
        return set(passed.values_list("submission__enrollment", flat=True))
    rows = Book(outreach.course, now, assignment=UUID(outreach.key)).rows(list(written_to))
    return {row.student.pk for row in rows if any(m.attempts or m.is_waiting for m in row.marks)}
