"""Starting, ending and lengthening sittings. The rows keep the time, so a restart loses nothing."""

import secrets
import unicodedata
from collections import defaultdict
from contextlib import suppress
from datetime import datetime, timedelta
from math import ceil
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from eigengrade.accounts import throttle
from eigengrade.accounts.models import Action, User
from eigengrade.courses.deadlines import Timetable
from eigengrade.courses.models import CODE, Assignment, Enrollment, Extension, Keep, Sitting
from eigengrade.courses.selectors import terms_of
from eigengrade.courses.services.admission import lock_enrollment
from eigengrade.courses.services.assignments import extend
from eigengrade.courses.services.courses import lock, log
from eigengrade.courses.visibility import given_in_exam, live_items
from eigengrade.web.prepared import prepared, update
from eigengrade.web.refusals import Invalid, Refused
from eigengrade.web.undo import Snapshot, row_of
from exercises import drafts
from exercises import services as code
from exercises.models import Status
from exercises.selectors import work_on
from grader.intake import Refusal, source_from_text
from quizzes import services as quizzes
from quizzes.bank import Bank
from quizzes.selectors import attempts_used

_MOST_GUESSES = 10
_IN_FLIGHT = timedelta(seconds=3)  # For a save that arrived in time, and is still being stored.
_ANY_ROOM = 10_000  # What the clock hands in is never throttled.
_LONGEST = 9999  # Minutes.


@prepared
def _sittings_of(user: UUID | None) -> QuerySet[Sitting]:
    return Sitting.objects.filter(enrollment__user=user)


def start(student: Enrollment, exam: Assignment, typed_code: str, now: datetime) -> bool:
    """Says whether the sitting is new. Starting again, on any device, only goes on with it."""
    if (terms := terms_of(student, exam)).sitting:
        return False
    if now < terms.opens_at:
        raise Refused("not_open", _("This assignment has not opened yet."))
    if not terms.may_start(now):
        raise Refused("closed", _("This assignment has closed."))
    if exam.access_code:
        throttle.strike({("access-code", str(student.pk), exam.access_code): _MOST_GUESSES}, now)
        if _plain(typed_code) != _plain(exam.access_code):
            raise Invalid("wrong_code", _("That is not the access code."))
    with transaction.atomic():
        lock_enrollment(student)
        earlier = _sittings_of(student.user_id)
        if any(sitting.assignment_id == exam.pk for sitting in earlier):
            return False
        if not all(sitting.finished_at for sitting in earlier):
            raise Refused("exam_under_way", _("Finish the exam that you are sitting first."))
        times = {"started_at": now, "seen_at": now, "minutes": exam.minutes or 0}
        sitting = Sitting.objects.create(
            enrollment=student, assignment=exam, drawn=_draw(exam), **times
        )
        _sit(student, sitting)
        problems = student.course.problems
        for item in given_in_exam(student):
            if item.kind in CODE and item.key in problems:
                drafts.start_afresh(student, problems[item.key])
        open_quizzes(student, now)
    return True


def open_quizzes(student: Enrollment, now: datetime) -> None:
    """Also any that was added since the start."""
    bank, given = Bank(student.course), given_in_exam(student)
    unopened = [item for item in given if item.is_quiz and not attempts_used(student, item)]
    for item in (item for item in unopened if item.key in bank.quizzes):
        with suppress(Refused):  # It has no questions.
            quizzes.start(bank, student, bank.quizzes[item.key], item.assignment_id, now)


@transaction.atomic
def finish(student: Enrollment, now: datetime) -> None:
    """Hands in the saved drafts, and marks the answers as they stand."""
    lock_enrollment(student)
    if not (sitting := student.sittings.filter(finished_at=None).first()):
        return
    _sit(student, sitting)
    ends_at = terms_of(student, sitting.assignment).due_at
    at = max(sitting.started_at, min(now, ends_at))
    _hand_in_drafts(student, sitting, at)
    for attempt in student.quiz_attempts.filter(item__assignment=sitting.assignment_id):
        quizzes.keep_time(attempt, at)
        quizzes.finish(attempt, at)
    row_of(sitting).update(finished_at=at, ran_out=now > ends_at)
    _sit(student, None)


def finish_those_out_of_time(now: datetime) -> None:
    """For those who walked away. Whoever comes back finishes theirs sooner."""
    by_exam = defaultdict(list)
    for sitting in _with_people(Sitting.objects.filter(finished_at=None)):
        by_exam[sitting.assignment].append(sitting.enrollment)
    for exam, students in by_exam.items():
        timetable = Timetable(exam.course, None, [exam])
        for student in students:
            if timetable.of(exam, student).due_at < now - _IN_FLIGHT:
                finish(student, now)


@transaction.atomic
def give_minutes(
    me: Enrollment, exam: Assignment, student: Enrollment | None, minutes: int, now: datetime
) -> None:
    """To one, or to all. Whoever has run out of time goes on, if that leaves them any."""
    lock(me.course)
    exam.refresh_from_db()
    changes = [(gettext_lazy("Extra minutes"), "", minutes)]
    if student:
        earlier = exam.extensions.filter(enrollment=student).first()
        terms = terms_of(student, exam)
        lost = now - terms.due_at if terms.sitting and not _has_left(terms.sitting) else timedelta()
        extra = minutes + max(0, ceil(lost / timedelta(minutes=1)))  # Theirs count from now.
        extra = min(extra + (earlier.extra_minutes if earlier else 0), _LONGEST)
        extend(me, Extension(assignment=exam, enrollment=student, extra_minutes=extra), changes)
    else:
        _lengthen(me, exam, minutes, changes)
    ran_out = exam.sittings.filter(ran_out=True)
    for sitting in _with_people(ran_out.filter(enrollment=student) if student else ran_out):
        _take_up_again(sitting, now)


def _has_left(sitting: Sitting) -> bool:
    return bool(sitting.finished_at) and not sitting.ran_out


def _lengthen(me: Enrollment, exam: Assignment, minutes: int, changes: list[Any]) -> None:
    before = Snapshot(row_of(exam), exam.section_times.all(), exam.extensions.all())
    later = {"closes_at": F("closes_at") + timedelta(minutes=minutes)}
    longest = max([exam.minutes or 0, *exam.sittings.values_list("minutes", flat=True)])
    row_of(exam).update(
        minutes=min(longest + minutes, _LONGEST), due_at=later["closes_at"], **later
    )
    exam.section_times.update(**later)
    exam.extensions.update(**later)
    log(me, Action.ASSIGNMENT_SAVED, exam, changes, before)


def _take_up_again(sitting: Sitting, now: datetime) -> None:
    student, ended_at = sitting.enrollment, sitting.finished_at
    lock_enrollment(student)
    if not all(other.finished_at for other in _sittings_of(student.user_id)):
        return
    row_of(sitting).update(finished_at=None, ran_out=False)
    if terms_of(student, sitting.assignment).due_at <= now:
        row_of(sitting).update(finished_at=ended_at, ran_out=True)
        return
    _sit(student, sitting)
    taken = student.quiz_attempts.filter(item__assignment=sitting.assignment_id)
    for attempt in taken.filter(finished_at=F("ends_at")):
        quizzes.take_up_again(attempt, now)


def _hand_in_drafts(student: Enrollment, sitting: Sitting, at: datetime) -> None:
    """Not one that is unchanged, and none that could take the place of a pass."""
    problems = student.course.problems
    for item in given_in_exam(student):
        problem = problems.get(item.key) if item.kind in CODE else None
        if not (problem and (draft := student.drafts.filter(exercise=problem.id).first())):
            continue
        last = work_on(student, item).order_by("submission__received_at").last()
        if last and last.status == Status.PASSED and sitting.assignment.keep == Keep.LAST:
            continue
        if problem.is_begun_in(draft.code):
            with suppress(Refused, Refusal):  # No attempt is left.
                source, exam = source_from_text(draft.code), sitting.assignment_id
                options = {"received_at": at, "more_room": _ANY_ROOM}
                code.submit_if_changed(student, problem, source, exam, **options)  # type: ignore[arg-type]


def _sit(student: Enrollment, sitting: Sitting | None) -> None:
    """Staff who try an exam are not shut out of their course."""
    student.sitting = sitting
    is_sitting = bool(sitting) and not student.is_staff
    update(User, {"id": student.user_id}, {"is_sitting": is_sitting})
    if student.user:
        student.user.is_sitting = is_sitting


def _draw(exam: Assignment) -> list[int]:
    pools = defaultdict(list)
    for item in (item for item in live_items(exam.pk) if item.pool):
        pools[item.pool].append(item.pk)
    return [secrets.choice(items) for items in pools.values()]


def _with_people(sittings: QuerySet[Sitting]) -> QuerySet[Sitting]:
    return sittings.select_related("assignment__course", "enrollment__course", "enrollment__user")


def _plain(code: str) -> str:
    return "".join(unicodedata.normalize("NFKC", code).casefold().split())
