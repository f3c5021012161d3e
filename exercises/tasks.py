"""Celery tasks, which take ids, and the nudges that queue them."""

import logging
from datetime import datetime, timedelta

from celery import shared_task
from celery.canvas import Signature
from django.utils import timezone
from kombu.exceptions import OperationalError

from coursepack.library import problems
from grader.instances import graded_cases

from . import leases, waiting, worker
from .models import PENDING, Evaluation, Job, Run, Status

logger = logging.getLogger(__name__)

_RUNS_KEPT = timedelta(days=1)


@shared_task
def evaluate(evaluation_id: int) -> None:
    _attempt(Evaluation.objects.select_related("submission").get(pk=evaluation_id))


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
        for job in overdue.order_by("created_at"):
            _put_back(job, now)
    Run.objects.filter(created_at__lt=now - _RUNS_KEPT).delete()


def nudge(job: Job) -> None:
    if isinstance(job, Evaluation):
        _send(evaluate.s(job.pk))
    else:
        _send(run.s(str(job.pk)))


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
