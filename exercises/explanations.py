"""The closer look at a failed submission, which follows its verdict and never changes it.

The evaluation's report says whether that is done. A job for it may be dropped at any time, since
whoever opens an unexplained report asks for another.
"""

from datetime import datetime, timedelta
from typing import cast

from django.db import transaction
from django.db.models import Window
from django.db.models.functions import RowNumber
from django.utils import timezone

from eigengrade.courses.services.findings import forget_findings
from eigengrade.web.prepared import insert
from grader.reports.report import Report

from .findings import note_findings
from .models import PENDING, Evaluation, Explanation, Job, Status
from .queue.claim import Claim

MOST_WAITING = 30  # For each student.
_ENDED_KEPT = timedelta(minutes=1)  # The queue goes by when the last one began.


def add(evaluation: Evaluation) -> None:
    placing = {"rank": Explanation.UNWATCHED, "created_at": timezone.now()}
    insert([Explanation(evaluation=evaluation, **placing)])


def put_first(evaluation: Evaluation) -> bool:
    """Someone is looking at it. A student has one such place. Says whether anything changed."""
    job, _ = Explanation.objects.get_or_create(
        evaluation=evaluation, defaults={"rank": Explanation.UNWATCHED}
    )
    if job.status != Status.QUEUED or job.rank == Explanation.WATCHED:
        return False
    queued = Explanation.objects.filter(status=Status.QUEUED)
    theirs = queued.filter(evaluation__submission__enrollment=evaluation.submission.enrollment_id)
    theirs.filter(rank=Explanation.WATCHED).update(rank=Explanation.UNWATCHED)
    queued.filter(pk=job.pk).update(rank=Explanation.WATCHED, created_at=timezone.now())
    return True


@transaction.atomic
def store(claim: Claim, report: Report) -> Job | None:
    if isinstance(job := claim.finish(Status.PASSED), Explanation):
        # A page that shows the verdict may have yet to load the pictures of its twin.
        replaced = [case for case in job.evaluation.report["shown"] if case not in report["shown"]]
        replace_report(job.evaluation, cast(Report, {**report, "replaced": replaced}))
    return job


def give_up(job: Explanation) -> None:
    """The verdict stands as it is, and nobody waits for more."""
    if job.evaluation.awaits_explanation:
        replace_report(job.evaluation, cast(Report, job.evaluation.report | {"suspects": []}))


def replace_report(evaluation: Evaluation, report: Report) -> None:
    row = Evaluation.objects.filter(pk=evaluation.pk)
    row.update(report=report, behavior=unnamed_behavior(report))
    # Read only now that the row is locked, since a regrade may be taking its place.
    if report["mistakes"] != evaluation.report["mistakes"] and (new := row.get()).is_current:
        forget_findings(new.submission_id)
        note_findings(new)


def unnamed_behavior(report: Report) -> str:
    return "" if report["mistakes"] else report.get("behavior", "")


def trim(now: datetime) -> None:
    """Drops the jobs that have ended, and the oldest of a student who has too many waiting."""
    Explanation.objects.exclude(status__in=PENDING).filter(
        finished_at__lt=now - _ENDED_KEPT
    ).delete()
    waiting = Explanation.objects.filter(status=Status.QUEUED, rank=Explanation.UNWATCHED)
    place = Window(RowNumber(), "evaluation__submission__enrollment", order_by="-created_at")
    excess = waiting.annotate(place=place).filter(place__gt=MOST_WAITING)
    waiting.filter(pk__in=list(excess.values_list("pk", flat=True))).delete()
