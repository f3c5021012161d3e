"""Sees a claimed job to its end. The judge runs here, outside the sandbox and any transaction."""

import logging
import threading
import time
from collections.abc import Callable
from datetime import datetime, timedelta
from functools import partial

from django.conf import settings
from django.db import InterfaceError, OperationalError, transaction

from eigengrade.chapters.chapter import ExerciseContent, LabContent
from eigengrade.chapters.lesson_outputs import run_block
from eigengrade.web.connections import release_connection
from exercises import explanations, lab_reports
from exercises.findings import note_findings
from exercises.models import Evaluation, Explanation, Job, Lane, Proof, Snippet, Status
from exercises.own import proving
from grader.explanation import explain
from grader.grading import grade, run_examples, shared_sandbox
from grader.judging.provenance import library_versions
from grader.labs import grade_lab
from grader.reports.report import Report
from grader.sandbox import Overran, Turn

from . import fairness, waiting
from .claim import Claim

logger = logging.getLogger(__name__)

Write = Callable[[], Job | None]

_SHORT_TURN, _LONG_TURN = Turn(share=0.1), Turn(yields=True)
_MOST_GIVING_WAY = 30  # Seconds, for one explanation.

sandbox = shared_sandbox
stopping = threading.Event()
_held: set[Claim] = set()


def perform(claim: Claim) -> Job | None:
    """Returns the job as this try left it, or None if the claim was lost meanwhile."""
    _held.add(claim)
    release_connection()
    try:
        job = retry_write(_run(claim))
    except Overran:
        job = retry_write(claim.move_to_slow_lane)
        fairness.slow_the_rest(claim.job)
    except Exception:
        if not stopping.is_set():
            logger.exception("A try failed.", extra={"job": str(claim.job), "tries": claim.tries})
        job = retry_write(claim.hand_back if stopping.is_set() else claim.release)
    finally:
        _held.remove(claim)
    announce(job)
    return job


def _run(claim: Claim) -> Write:
    """Returns what stores the result."""
    job = claim.job
    if isinstance(job, Proof):
        return partial(proving.store, claim, *proving.examine(job))
    if isinstance(job, Snippet):
        lesson = job.enrollment.course.content.lessons[job.lesson]
        release_connection()
        return partial(claim.finish, Status.PASSED, report=run_block(lesson, job.code))
    content, turn = job.content, _SHORT_TURN if job.lane == Lane.FAST else _LONG_TURN
    if isinstance(content, LabContent):
        return _run_lab(claim, content)
    assert isinstance(content, ExerciseContent)
    given = sandbox, content.exercise, job.work.code
    if isinstance(job, Evaluation):
        return partial(store_verdict, claim, grade(*given, job.work.seed, turn=turn))
    if isinstance(job, Explanation):
        give_way = partial(_give_way, time.monotonic() + _MOST_GIVING_WAY)
        return partial(explanations.store, claim, explain(*given, job.evaluation.report, give_way))
    report = run_examples(*given, turn=turn)
    return partial(claim.finish, report["status"], report=report)


def _run_lab(claim: Claim, lab: LabContent) -> Write:
    job = claim.job
    if isinstance(job, Evaluation):
        return partial(store_verdict, claim, grade_lab(lab.file, job.work.code, job.work.seed))
    seed = job.work.enrollment.seed_for(lab)
    release_connection()
    report = grade_lab(lab.file, job.work.code, seed, shows_all=True)
    return partial(claim.finish, report["status"], report=report)


def _give_way(until: float) -> None:
    """Threads share one interpreter, so an explanation waits while a verdict is on its way."""
    while time.monotonic() < until and any(c.job.lane == Lane.FAST for c in _held.copy()):
        time.sleep(0.005)


@transaction.atomic
def store_verdict(claim: Claim, report: Report) -> Job | None:
    content = claim.job.content
    assert content
    passed = sum(case["outcome"] == "passed" for case in report["cases"])
    results = {"report": report, "cases_passed": passed, "cases_total": len(report["cases"])}
    if "steps" in report:
        results = lab_reports.as_stored(claim.job.work.enrollment, report)
    evaluation = claim.finish(
        report["status"],
        **results,
        behavior=explanations.unnamed_behavior(report),
        grader_digest=content.digest,
        versions=library_versions(),
    )
    if isinstance(evaluation, Evaluation) and evaluation.is_current:
        note_findings(evaluation)
        if evaluation.awaits_explanation:
            explanations.add(evaluation)
    return evaluation


def retry_write(write: Write) -> Job | None:
    """Waits out a database that is down or full. That is not the job's fault, and costs no try."""
    while True:
        try:
            return write()
        except (OperationalError, InterfaceError):
            if stopping.is_set():
                raise
            logger.warning("The database takes no writes.", exc_info=True)
            release_connection()
            time.sleep(1)


def announce(job: Job | None) -> None:
    if not (job and job.finished_at):  # Its next holder will.
        return
    is_our_fault = job.status == Status.SYSTEM_ERROR
    if isinstance(job, Explanation):
        if is_our_fault:
            explanations.give_up(job)
    elif job.lane != Lane.REGRADE:
        waiting.notify(job)
    seconds = round((job.finished_at - job.created_at).total_seconds(), 3)
    facts = {"job": str(job), "status": job.status, "lane": job.lane, "seconds": seconds}
    logger.log(logging.ERROR if is_our_fault else logging.INFO, "A job ended.", extra=facts)


def renew_leases(now: datetime) -> None:
    """A lease can then be short, and a slow run on a busy host still keeps it."""
    young = now - timedelta(seconds=settings.HEARTBEAT_SECONDS)
    for claim in _held.copy():
        if claim.job.started_at and claim.job.started_at < young:
            claim.renew(now)
