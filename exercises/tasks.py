"""Celery tasks, which take ids, and the nudges that queue them."""

import logging
import time
from datetime import datetime, timedelta

from celery import shared_task
from celery.canvas import Signature
from django.db.models import BigIntegerField, Q
from django.utils import timezone
from kombu.exceptions import OperationalError

from accounts.prepared import Prepared, Slot
from coursepack.library import problems
from grader.instances import graded_cases

from . import leases, waiting, worker
from .models import PENDING, Evaluation, Job, Run, Status

logger = logging.getLogger(__name__)

_RUNS_KEPT = timedelta(days=1)
_REGRADE_TURN_SECONDS = 5
_WAITING_REGRADE = Q(status=Status.QUEUED, is_current=False)
_evaluation = Prepared(
    lambda: Evaluation.objects.select_related("submission").filter(pk=Slot("id", BigIntegerField()))
)


@shared_task
def evaluate(evaluation_id: int) -> None:
    for evaluation in _evaluation(id=evaluation_id):
        _attempt(evaluation)


@shared_task
def run(run_id: str) -> None:
    _attempt(Run.objects.get(pk=run_id))


@shared_task
def draw_cases(exercise: str, seed: int) -> None:
    """Screening a seed's cases can take a second. This does it while the student still reads."""
    graded_cases(problems()[exercise].exercise, seed)


@shared_task
def sweep(*, everything: bool = False) -> None:
    """Requeue work whose nudge was lost or whose lease has run out, so that every job ends.

    `everything` is for a start on the in-memory broker, when no nudge or worker has survived.
    """
    now = timezone.now()
    for model in (Evaluation, Run):
        pending = model.objects.filter(status__in=PENDING).only("status", "tries")
        overdue = pending if everything else pending.filter(check_at__lte=now)
        if model is Evaluation:  # These are not lost. They wait for a quiet moment.
            overdue = overdue.exclude(_WAITING_REGRADE)
        for job in overdue.order_by("created_at"):
            _put_back(job, now)
    if Evaluation.objects.filter(_WAITING_REGRADE).exists():
        nudge_regrades()
    Run.objects.filter(created_at__lt=now - _RUNS_KEPT).delete()


@shared_task
def advance_regrades() -> None:
    """Regrades one submission at a time, and starts none while a student is waiting."""
    until = time.monotonic() + _REGRADE_TURN_SECONDS
    while time.monotonic() < until:
        if Evaluation.objects.filter(status=Status.RUNNING, is_current=False).exists():
            return  # Another task has the turn.
        if _is_anyone_waiting():
            time.sleep(0.1)
        elif job := Evaluation.objects.filter(_WAITING_REGRADE).order_by("pk").first():
            _attempt(job)
        else:
            return
    if not _is_anyone_waiting():  # Else the sweep comes back to it.
        nudge_regrades()


def nudge(job: Job) -> None:
    if not isinstance(job, Evaluation):
        _send(run.s(str(job.pk)))
    elif job.is_current:
        _send(evaluate.s(job.pk))


def nudge_regrades() -> None:
    _send(advance_regrades.s())


def _is_anyone_waiting() -> bool:
    live = Evaluation.objects.filter(status__in=PENDING, is_current=True)
    return live.exists() or Run.objects.filter(status__in=PENDING).exists()


def draw_ahead(exercise: str, seed: int) -> None:
    _send(draw_cases.s(exercise, seed))


def _send(task: Signature) -> None:
    try:
        task.delay()
    except OperationalError as error:
        logger.warning("The broker is unreachable, so the sweep will queue this later: %s", error)


def _attempt(job: Job) -> None:
    if not leases.claim(job, timezone.now(), worker.lease_for(job)):
        return
    try:
        worker.perform(job)
    except Exception:
        logger.exception("Try %d of %d at %s failed.", job.tries, leases.MAX_TRIES, job)
        # A rolled-back finish leaves the row running, whatever this copy says.
        job.status = Status.RUNNING
        _put_back(job, timezone.now())
    else:
        if not job.is_pending:  # Else the lease was lost, and its new holder will ring.
            waiting.ring(job)


def _put_back(job: Job, now: datetime) -> None:
    if not leases.release(job, now):
        return
    if job.is_pending:
        nudge(job)
    else:
        logger.error("%s ended as a system error.", job)
        waiting.ring(job)
