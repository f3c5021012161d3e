"""Writes. Each takes source that has been through `grader.intake`."""

from collections.abc import Collection
from datetime import datetime
from functools import partial
from typing import Any, Literal
from uuid import UUID, uuid5

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from eigengrade.accounts.models import Action
from eigengrade.chapters.chapter import Chapter, LabContent, Problem
from eigengrade.courses.models import Attachment, Enrollment, Item
from eigengrade.courses.selectors import set_items
from eigengrade.courses.services.admission import admit, default_assignment, lock_enrollment
from eigengrade.courses.services.attachments import require_room
from eigengrade.courses.services.content import publish_rows
from eigengrade.courses.services.courses import log
from eigengrade.web.arrival import arrived_at
from eigengrade.web.prepared import insert
from eigengrade.web.refusals import Refused
from eigengrade.web.undo import Snapshot, row_of

from . import explanations, tasks
from .models import Evaluation, Exercise, Job, Run, Status, Submission
from .queue import fairness
from .selectors import StudentExercise, attempts_used, history
from .versions import version_of


def publish_exercises(chapters: Collection[Chapter]) -> None:
    publish_rows(Exercise, {chapter.key: chapter.problems.keys() for chapter in chapters})
    for name in (f"{chapter.key}/{key}" for chapter in chapters for key in chapter.problems):
        Exercise.objects.filter(pk=name).update(version=version_of(name))


@transaction.atomic
def start_run(enrollment: Enrollment, content: Problem, code: str, more_room: int = 0) -> Run:
    lock_enrollment(enrollment)
    placing = fairness.placing(Run, enrollment, content, timezone.now(), more_room)
    run = enrollment.runs.create(
        exercise_id=content.id, exercise_version_id=content.version, code=code, **placing
    )
    _wake_on_commit(run)
    return run


def submit(
    enrollment: Enrollment,
    content: Problem,
    code: str,
    idempotency_key: str = "",
    assignment: UUID | Literal["default"] | None = None,
    *,
    notebook: Attachment | None = None,
    more_room: int = 0,
    received_at: datetime | None = None,
) -> tuple[Evaluation, bool]:
    """The submission's current evaluation, and whether the submission is new."""
    received_at = received_at or arrived_at()
    with transaction.atomic():
        lock_enrollment(enrollment)
        if idempotency_key and (earlier := _sent_before(enrollment, idempotency_key)):
            sent = earlier.submission
            is_same = (sent.exercise_id, sent.code) == (content.id, code)
            if not is_same or assignment not in ("default", sent.assignment_id):
                message = _("This idempotency key was already used for another submission.")
                raise Refused("key_reused", message)
            return earlier, False
        used = partial(attempts_used, enrollment)
        item = admit(enrollment, (content.kind, content.key), assignment, received_at, used)
        placing = fairness.placing(Evaluation, enrollment, content, received_at, more_room)
        if isinstance(content, LabContent):
            require_room(enrollment)
        submission = Submission(
            enrollment=enrollment,
            exercise_id=content.id,
            item=item,
            code=code,
            seed=enrollment.seed_for(content),
            notebook=notebook,
            idempotency_key=idempotency_key,
            received_at=received_at,
        )
        insert([submission])
        evaluation = Evaluation(
            submission=submission,
            exercise_version_id=content.version,
            created_at=received_at,
            **placing,
        )
        insert([evaluation])
        _wake_on_commit(evaluation)
    return evaluation, True


def submit_if_changed(
    student: Enrollment,
    content: Problem,
    code: str,
    assignment: UUID | Literal["default"] | None,
    *,
    again: str = "",
    **more: Any,
) -> tuple[Evaluation, bool]:
    """What was just handed in is not handed in again, unless `again` names that submission."""
    last = history(StudentExercise(student, content)).first()
    if assignment == "default":
        assignment = default_assignment(set_items(student, content.kind, content.key), arrived_at())
    if (
        last
        and (last.submission.code, last.submission.assignment_id) == (code, assignment)
        and last.status != Status.SYSTEM_ERROR
        and last.exercise_version_id == content.version
        and again != str(last.submission_id)
    ):
        return last, False
    # Two presses that both find the same last submission are one.
    press = repr((last and last.submission_id, content.key, code, assignment))
    key = uuid5(student.public_id, press).hex
    return submit(student, content, code, key, assignment, **more)[0], True


@transaction.atomic
def count_for(me: Enrollment, submission: Submission, item: Item | None) -> None:
    """With no item, it becomes practice. It keeps its time, and may exceed an attempt limit."""
    if submission.item != item:
        before = Snapshot(row_of(submission))
        Submission.objects.filter(pk=submission.pk).count_for(item)
        change = gettext_lazy("Counts"), submission.item, item
        log(me, Action.OVERRIDDEN, f"{submission.enrollment} · {submission}", [change], before)


def ask_for_explanation(job: Job) -> None:
    """Call when someone opens a verdict. That also covers old reports, and those of regrades."""
    if isinstance(job, Evaluation) and job.awaits_explanation and explanations.put_first(job):
        tasks.wake("explanations")


def _wake_on_commit(job: Job) -> None:
    transaction.on_commit(lambda: tasks.wake_for(job), robust=True)


def _sent_before(enrollment: Enrollment, key: str) -> Evaluation | None:
    return Evaluation.objects.filter(
        is_current=True, submission__enrollment=enrollment, submission__idempotency_key=key
    ).first()
