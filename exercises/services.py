"""Writes. Each takes source that has been through `grader.intake`."""

from collections.abc import Collection
from functools import partial
from uuid import UUID

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts import prepared
from accounts.refusals import Refused
from coursepack.chapter import Chapter
from courses.models import Enrollment
from courses.services.admission import admit
from courses.services.content import publish_rows

from . import tasks
from .leases import NUDGE_PATIENCE
from .models import KIND, Draft, Evaluation, Exercise, Run, Submission
from .selectors import attempts_used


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


def submit(
    enrollment: Enrollment,
    exercise: Exercise,
    code: str,
    idempotency_key: str = "",
    assignment: UUID | None = None,
) -> tuple[Evaluation, bool]:
    """The submission's current evaluation, and whether the submission is new."""
    received_at = timezone.now()  # Before any wait for a lock, which must make nobody late.
    with transaction.atomic():
        if idempotency_key or assignment:
            # One student's requests take turns here. On SQLite, the transaction is itself the lock.
            Enrollment.objects.select_for_update(no_key=True).get(pk=enrollment.pk)
        if idempotency_key and (earlier := _sent_before(enrollment, idempotency_key)):
            sent = earlier.submission
            if (sent.exercise_id, sent.code, sent.assignment_id) != (exercise.pk, code, assignment):
                message = _("This idempotency key was already used for another submission.")
                raise Refused("key_reused", message)
            return earlier, False
        used = partial(attempts_used, enrollment)
        submission = Submission(
            enrollment=enrollment,
            exercise=exercise,
            item=admit(enrollment, (KIND, exercise.key), assignment, received_at, used),
            code=code,
            seed=enrollment.seed_for(exercise.key),
            idempotency_key=idempotency_key,
            received_at=received_at,
        )
        check_at = received_at + NUDGE_PATIENCE
        evaluation = Evaluation(submission=submission, check_at=check_at)
        prepared.insert(submission, evaluation)
        transaction.on_commit(partial(tasks.nudge, evaluation))
    return evaluation, True


def _sent_before(enrollment: Enrollment, key: str) -> Evaluation | None:
    return Evaluation.objects.filter(
        is_current=True, submission__enrollment=enrollment, submission__idempotency_key=key
    ).first()
