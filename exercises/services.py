"""Writes. Each takes source that has been through `grader.intake`."""

from collections.abc import Collection
from functools import partial

from django.db import transaction
from django.utils import timezone

from coursepack.chapter import Chapter
from courses.models import Enrollment
from courses.services import publish_rows

from . import tasks
from .leases import NUDGE_PATIENCE
from .models import Draft, Evaluation, Exercise, Run, Submission


class KeyReused(Exception):
    """An idempotency key came again with other code, or for another exercise."""


def publish_exercises(chapters: Collection[Chapter]) -> None:
    publish_rows(Exercise, {chapter.key: chapter.problems.keys() for chapter in chapters})


def save_draft(enrollment: Enrollment, exercise: Exercise, code: str) -> None:
    Draft.objects.update_or_create(
        enrollment=enrollment, exercise=exercise, defaults={"code": code}
    )


def start_run(enrollment: Enrollment, exercise: Exercise, code: str) -> Run:
    run = Run.objects.create(
        enrollment=enrollment,
        exercise=exercise,
        code=code,
        check_at=timezone.now() + NUDGE_PATIENCE,
    )
    transaction.on_commit(partial(tasks.nudge, run))
    return run


@transaction.atomic
def submit(
    enrollment: Enrollment, exercise: Exercise, code: str, idempotency_key: str = ""
) -> tuple[Evaluation, bool]:
    """The submission's current evaluation, and whether the submission is new."""
    if idempotency_key and (earlier := _sent_before(enrollment, idempotency_key)):
        if (earlier.submission.exercise_id, earlier.submission.code) != (exercise.pk, code):
            raise KeyReused
        return earlier, False
    submission = Submission.objects.create(
        enrollment=enrollment,
        exercise=exercise,
        code=code,
        seed=enrollment.seed_for(exercise.key),
        idempotency_key=idempotency_key,
    )
    check_at = submission.received_at + NUDGE_PATIENCE
    evaluation = Evaluation.objects.create(submission=submission, check_at=check_at)
    transaction.on_commit(partial(tasks.nudge, evaluation))
    return evaluation, True


def _sent_before(enrollment: Enrollment, key: str) -> Evaluation | None:
    # Two copies of a request take turns here. On SQLite, the transaction is itself the lock.
    Enrollment.objects.select_for_update().get(pk=enrollment.pk)
    return Evaluation.objects.filter(
        is_current=True, submission__enrollment=enrollment, submission__idempotency_key=key
    ).first()
