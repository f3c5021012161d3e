"""Whatever is lost, repeated or late, an evaluation ends once, and our faults cost nothing."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import OperationalError, connection, transaction
from django.utils import timezone

from eigengrade.courses.models import Finding
from exercises import tasks
from exercises.models import Evaluation, Exercise, Lane, Run
from exercises.queue import worker
from exercises.queue.claim import MAX_TRIES, claim_job
from exercises.queue.lanes import claim_next
from exercises.queue.sweep import sweep
from grader.sandbox import SandboxError
from tests.support.sources import PCA, UNCENTERED


@pytest.fixture
def queued(mei, lost_wakes):
    report = mei.submit(UNCENTERED, query="")
    assert (report["status"], report["score"], report["cases"]) == ("queued", None, [])
    lost_wakes.undo()
    return Evaluation.objects.get()


def later(seconds):
    return timezone.now() + timedelta(seconds=seconds)


def state():
    return Evaluation.objects.values_list("status", "tries").get()


def test_anyones_message_makes_up_for_a_lost_one(queued, jun):
    jun.submit(PCA)
    assert sorted(Evaluation.objects.values_list("status", flat=True)) == ["failed", "passed"]


def test_of_two_claims_one_wins(queued):
    rival = Evaluation.objects.get()
    assert [bool(claim_job(job, timezone.now())) for job in (queued, rival)] == [True, False]


@pytest.mark.skipif(connection.vendor != "postgresql", reason="SQLite locks no rows")
def test_a_claim_passes_over_a_row_that_another_is_claiming(mei, jun, lost_wakes):
    def claim_elsewhere():
        try:
            return claim_next(Evaluation, Lane.FAST).job.work.code[0]
        finally:
            connection.close()

    mei.submit("a = 1", query="")
    jun.submit("b = 1", query="")
    with ThreadPoolExecutor(1) as pool, transaction.atomic():
        assert claim_next(Evaluation, Lane.FAST).job.work.code[0] == "a"
        assert pool.submit(claim_elsewhere).result(timeout=20) == "b"


def test_a_lease_is_respected_for_as_long_as_it_is_renewed(queued):
    claim = claim_job(queued, timezone.now())
    sweep(later(15))
    claim.renew(later(15))
    sweep(later(30))
    assert state() == ("running", 1)
    sweep(later(40))
    tasks.drain("submissions")
    assert state() == ("failed", 2)


def test_a_worker_that_lost_its_lease_writes_nothing(queued):
    claim = claim_job(queued, later(-60))
    sweep(timezone.now())
    tasks.drain("submissions")
    finished = Evaluation.objects.get().finished_at
    assert not claim.renew(timezone.now())
    assert not worker.perform(claim)
    assert (Evaluation.objects.get().finished_at, Finding.objects.count()) == (finished, 1)


def test_work_that_keeps_killing_its_worker_ends(queued):
    for _ in range(MAX_TRIES):
        assert claim_job(Evaluation.objects.get(), later(-60))
        sweep(timezone.now())
    assert state() == ("system_error", MAX_TRIES)


def test_work_on_a_retired_exercise_ends(queued):
    Exercise.objects.update(retired=True)
    sweep(timezone.now())
    assert state() == ("system_error", 1)


def failing(monkeypatch, name, times, error=SandboxError):
    real, left = getattr(worker, name), iter(range(times))

    def flaky(*args, **options):
        if next(left, None) is not None:
            raise error("It broke.")
        return real(*args, **options)

    monkeypatch.setattr(worker, name, flaky)


@pytest.mark.parametrize("step", ["grade", "note_findings"])
def test_our_fault_is_retried(step, mei, monkeypatch):
    failing(monkeypatch, step, times=2)
    assert mei.submit(PCA)["status"] == "passed"
    assert state() == ("passed", 3)


def test_a_database_that_takes_no_writes_costs_no_try(mei, monkeypatch):
    monkeypatch.setattr(worker.time, "sleep", lambda seconds: None)
    failing(monkeypatch, "note_findings", times=5, error=OperationalError)
    assert mei.submit(PCA)["status"] == "passed"
    assert state() == ("passed", 1)


def test_our_lasting_fault_is_no_zero_and_no_attempt(mei, monkeypatch):
    failing(monkeypatch, "grade", times=99)
    report = mei.submit(PCA)
    entry = mei.api.get(f"/api/v1/courses/{mei.course.id}/exercises/").json()["results"][0]
    assert (report["status"], report["score"]) == ("system_error", None)
    assert (entry["attempts"], entry["best_score"]) == (0, None)
    assert "The fault is on our side" in mei.page("pca/").text


def test_old_runs_are_cleared(mei):
    mei.press("run", code=PCA)
    sweep(timezone.now())
    assert Run.objects.exists()
    sweep(later(2 * 24 * 3600))
    assert not Run.objects.exists()
