"""Does a claimed job's work. The judge runs here, outside the sandbox and any transaction."""

import atexit
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from coursepack.chapter import Problem
from grader.grading import grade, run_examples
from grader.provenance import grading_digest, library_versions
from grader.report import Report
from grader.sandbox import Limits, Sandbox

from . import leases
from .findings import note_findings
from .models import Evaluation, Job

_LEASE_MARGIN_SECONDS = 30  # To start a zygote, draw the cases and judge.

sandbox = Sandbox()
atexit.register(sandbox.close)


def lease_for(job: Job) -> timedelta:
    """Long enough for the graded child and the twin's to both run out of time."""
    problem = job.work.problem
    limits = problem.exercise.limits if problem else Limits()
    return timedelta(seconds=2 * limits.wall_seconds + _LEASE_MARGIN_SECONDS)


def perform(job: Job) -> None:
    if not (problem := job.work.problem):
        raise LookupError(f"This worker's content has no exercise {job.work.exercise_id}.")
    if isinstance(job, Evaluation):
        store(job, problem, grade(sandbox, problem.exercise, job.work.code, job.work.seed))
    else:
        report = run_examples(sandbox, problem.exercise, job.work.code)
        leases.finish(job, timezone.now(), report["status"], report=report)


def store(evaluation: Evaluation, problem: Problem, report: Report) -> None:
    results = {
        "report": report,
        "cases_passed": sum(case["outcome"] == "passed" for case in report["cases"]),
        "cases_total": len(report["cases"]),
        "grader_digest": grading_digest(problem.digest),
        "versions": library_versions(),
    }
    with transaction.atomic():
        won = leases.finish(evaluation, timezone.now(), report["status"], **results)
        if won and evaluation.is_current:
            note_findings(evaluation)
