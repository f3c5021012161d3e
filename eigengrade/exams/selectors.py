from dataclasses import dataclass
from datetime import datetime, timedelta
from uuid import UUID

from django.shortcuts import get_object_or_404

from eigengrade.courses.deadlines import Terms, Timetable
from eigengrade.courses.models import CODE, FILE, Assignment, Enrollment, Item
from eigengrade.courses.selectors import students_of
from eigengrade.courses.visibility import given_in_exam
from exercises.models import Evaluation
from exercises.selectors import work_on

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


def exam_or_404(me: Enrollment, id: UUID) -> Assignment:
    exams = me.course.assignments.filter(is_exam=True)
    return get_object_or_404(exams if me.is_staff else exams.filter(is_published=True), pk=id)


def parts_of(student: Enrollment) -> list[Part]:
    def part(item: Item) -> Part:
        if item.kind in CODE:
            return Part(item, evaluation=work_on(student, item).order_by("created_at").last())
        if item.kind == FILE:
            return Part(item, done=student.hand_ins.filter(item=item).count())
        if not (attempt := student.quiz_attempts.filter(item=item).first()):
            return Part(item)
        responses = list(attempt.answers.values_list("response", flat=True))
        return Part(item, attempt.pk, sum(map(bool, responses)), len(responses))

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
