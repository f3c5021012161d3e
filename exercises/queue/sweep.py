"""Sees to it that every job ends."""

from datetime import datetime, timedelta

from django.db import transaction

from exercises import explanations
from exercises.models import MODELS, ON_CODE, Job, Run, Snippet, Status

from .claim import Claim, claim_job
from .worker import announce

_RUNS_KEPT = timedelta(days=1)


def sweep(now: datetime) -> None:
    for model in MODELS:
        jobs = model._default_manager
        expired = jobs.filter(status=Status.RUNNING, lease_until__lte=now)
        for pk in expired.values_list("pk", flat=True):
            with transaction.atomic():  # Read again under a lock: its holder may have renewed it.
                job: Job | None = expired.select_for_update(no_key=True).filter(pk=pk).first()
                released = job and Claim(job, job.tries).release()
            announce(released)
    for model in ON_CODE:
        retired = {f"{model.WORK}exercise__retired": True}
        for job in model._default_manager.filter(status=Status.QUEUED, **retired):
            if claim := claim_job(job, now):  # No worker would ever take it.
                announce(claim.finish(Status.SYSTEM_ERROR))
    for tries in (Run.objects, Snippet.objects):
        tries.filter(created_at__lt=now - _RUNS_KEPT).delete()
    explanations.trim(now)
