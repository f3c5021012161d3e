"""Hands in one notebook for every problem that it has work on."""

from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Any, Literal, NamedTuple
from uuid import UUID

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.http import Http404
from django.utils.translation import gettext as _

from eigengrade.chapters.chapter import Problem
from eigengrade.courses.models import CODE, Assignment, Enrollment, Item
from eigengrade.courses.visibility import has_opened
from eigengrade.web.refusals import Invalid, Refused
from exercises import services
from exercises.models import Job
from exercises.uploads import keep_notebook


class Outcome(NamedTuple):
    problem: Problem
    job: Job | None = None
    remark: str = ""  # Why there is no job, or no new one.


def set_in(student: Enrollment, id: UUID, now: datetime) -> tuple[Assignment, dict[Item, Problem]]:
    """The exercises and labs of an assignment that has opened. Else there is nothing to see."""
    items = Item.objects.filter(has_opened(now), assignment=id, kind__in=CODE)
    problems = student.course.problems
    own = items.filter(assignment__course=student.course_id, key__in=problems)
    if not (found := {item: problems[item.key] for item in own.select_related("assignment")}):
        raise Http404
    return next(iter(found)).assignment, found


def check_all(student: Enrollment, problems: Sequence[Problem], source: str) -> list[Outcome]:
    def check(problem: Problem, place: int) -> Outcome:
        return Outcome(problem, services.start_run(student, problem, source, place))

    return _for_each_begun(problems, source, check)


def submit_all(
    student: Enrollment,
    problems: Sequence[Problem],
    source: str,
    assignment: UUID | Literal["default"] | None,
    file: "UploadedFile[Any] | None" = None,
) -> list[Outcome]:
    """`file` is what the source was taken from."""

    @transaction.atomic  # So that a file which is refused is not kept.
    def submit(problem: Problem, place: int) -> Outcome:
        notebook = keep_notebook(student, file) if file else None
        evaluation, is_new = services.submit_if_changed(
            student, problem, source, assignment, notebook=notebook, more_room=place
        )
        same = _("This is the code that you last submitted, so it was not handed in a second time.")
        return Outcome(problem, evaluation, "" if is_new else same)

    return _for_each_begun(problems, source, submit)


def _for_each_begun(
    problems: Sequence[Problem], source: str, send: Callable[[Problem, int], Outcome]
) -> list[Outcome]:
    """An untouched starter spends no attempt, and one refusal does not stop the rest."""
    if not (begun := [problem for problem in problems if problem.is_begun_in(source)]):
        message = _("There is no work in this notebook yet, so nothing was graded.")
        raise Invalid("nothing_begun", message)
    outcomes: list[Outcome] = []
    for problem in problems:
        try:
            idle = Outcome(problem, remark=_("The notebook has no work on this one."))
            sent = sum(bool(outcome.job) for outcome in outcomes)
            outcomes.append(send(problem, sent) if problem in begun else idle)
        except Refused as refusal:
            outcomes.append(Outcome(problem, remark=str(refusal)))
    return outcomes
