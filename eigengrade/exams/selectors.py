from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any
from uuid import UUID

from django.db.models import QuerySet

from eigengrade.courses.deadlines import Terms, Timetable
from eigengrade.courses.models import CODE, FILE, Assignment, Enrollment, Item
from eigengrade.courses.selectors import students_of
from eigengrade.courses.visibility import given_in_exam
from eigengrade.web.prepared import first, first_or_404, prepared
from exercises.models import Evaluation
from exercises.selectors import work_on
from quizzes.models import Answer

SILENT_AFTER = timedelta(seconds=90)  # A browser lets a tab in the background ask once a minute.
STATES = ("silent", "working", "not_started", "finished")


@dataclass(frozen=True)
class Part:
    """An item of the exam that a student is sitting, and how far they are with it."""

    item: Item
    attempt: UUID | None = None  # Of a quiz.
    done: int = 0  # Its questions that have an answer, or the files that are in.
    total: int = 0
    evaluation: Evaluation | None = None  # Of the last submission.


@dataclass(frozen=True)
class Candidate:
    student: Enrollment
    terms: Terms
    state: str


@prepared
def _exams(course: UUID, id: UUID) -> QuerySet[Assignment]:
    return Assignment.objects.filter(course=course, is_exam=True, pk=id)


def exam_or_404(me: Enrollment, id: UUID) -> Assignment:
    exam = first_or_404([e for e in _exams(me.course_id, id) if e.is_published or me.is_staff])
    exam.course = me.course
    return exam


@prepared
def _last_work(student: Enrollment, item: Item) -> QuerySet[Evaluation]:
    return work_on(student, item).order_by("-created_at")[:1]


@prepared
def _responses(student: Enrollment, item: Item) -> QuerySet[Answer, tuple[UUID, Any]]:
    answers = Answer.objects.filter(attempt__enrollment=student, attempt__item=item)
    return answers.order_by("attempt").values_list("attempt", "response")


def parts_of(student: Enrollment) -> list[Part]:
    def part(item: Item) -> Part:
        if item.kind in CODE:
            return Part(item, evaluation=first(_last_work(student, item)))
        if item.kind == FILE:
            return Part(item, done=student.hand_ins.filter(item=item).count())
        if not (rows := _responses(student, item)):
            return Part(item)
        responses = [response for attempt, response in rows if attempt == rows[0][0]]
        return Part(item, rows[0][0], sum(map(bool, responses)), len(responses))

    return [part(item) for item in given_in_exam(student)]


def candidates(exam: Assignment, now: datetime) -> list[Candidate]:
    """Those who may need help come first."""
    timetable = Timetable(exam.course, None, [exam])

    def state(terms: Terms) -> str:
        if not terms.sitting:
            return "not_started"
        if terms.sitting.finished_at or terms.due_at < now:
            return "finished"
        return "silent" if now - terms.sitting.seen_at > SILENT_AFTER else "working"

    students = students_of(exam.course)
    found = [Candidate(s, terms := timetable.of(exam, s), state(terms)) for s in students]
    return sorted(found, key=lambda each: STATES.index(each.state))
