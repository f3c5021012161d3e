"""Whatever is lost, repeated or late, an evaluation ends once, and our faults cost nothing."""

from datetime import timedelta

import pytest
from django.utils import timezone

from courses.models import Finding
from exercises import leases, tasks, worker
from exercises.models import Evaluation, Run
from grader.sandbox import SandboxError
from tests.support.sources import PCA, UNCENTERED


@pytest.fixture
def queued(mei, lost_nudges):
    report = mei.submit(UNCENTERED, query="")
    assert (report["status"], report["score"], report["cases"]) == ("queued", None, [])
    lost_nudges.undo()
    return Evaluation.objects.get()


def make_overdue():
    Evaluation.objects.update(check_at=timezone.now() - timedelta(seconds=1))


def state():
    return Evaluation.objects.values_list("status", "tries").get()


def test_the_sweep_replaces_a_lost_nudge(queued):
    tasks.sweep()
    assert state() == ("queued", 0)
    make_overdue()
    tasks.sweep()
    assert state() == ("failed", 1)


def test_a_message_delivered_twice_grades_once(queued):
    tasks.evaluate(queued.pk)
    tasks.evaluate(queued.pk)
    assert (state(), Finding.objects.count()) == (("failed", 1), 1)


def test_of_two_claims_one_wins(queued):
    rival, now = Evaluation.objects.get(), timezone.now()
    assert [leases.claim(job, now, timedelta(minutes=1)) for job in (queued, rival)] == [
        True,
        False,
    ]


def test_a_lease_is_respected_until_it_ends(queued):
    leases.claim(queued, timezone.now(), worker.lease_for(queued))
    tasks.sweep()
    assert state() == ("running", 1)
    make_overdue()
    tasks.sweep()
    assert state() == ("failed", 2)


def test_a_worker_that_lost_its_lease_writes_nothing(queued):
    leases.claim(queued, timezone.now(), timedelta(0))
    tasks.sweep()
    finished = Evaluation.objects.get().finished_at
    worker.perform(queued)
    assert (Evaluation.objects.get().finished_at, Finding.objects.count()) == (finished, 1)


def test_work_that_keeps_killing_its_worker_ends(queued, lost_nudges):
    lost_nudges.setattr(tasks, "nudge", lambda job: None)
    for _ in range(leases.MAX_TRIES):
        assert leases.claim(Evaluation.objects.get(), timezone.now(), timedelta(0))
        tasks.sweep()
    assert state() == ("system_error", leases.MAX_TRIES)


def failing(monkeypatch, target, name, times):
    real, left = getattr(target, name), iter(range(times))

    def flaky(*args):
        if next(left, None) is not None:
            raise SandboxError("The zygote ended during a run.")
        return real(*args)

    monkeypatch.setattr(target, name, flaky)


@pytest.mark.parametrize("step", ["grade", "note_findings"])
def test_our_fault_is_retried(step, mei, monkeypatch):
    failing(monkeypatch, worker, step, times=2)
    assert mei.submit(PCA)["status"] == "passed"
    assert state() == ("passed", 3)


def test_our_lasting_fault_is_no_zero_and_no_attempt(mei, monkeypatch):
    failing(monkeypatch, worker, "grade", times=99)
    report = mei.submit(PCA)
    entry = mei.api.get(f"/api/v1/courses/{mei.course.id}/exercises/").json()["results"][0]
    assert (report["status"], report["score"]) == ("system_error", None)
    assert (entry["attempts"], entry["best_score"]) == (0, None)
    assert "The fault is on our side" in mei.page("pca/").text


def test_old_runs_are_cleared(mei):
    mei.press("run", code=PCA)
    tasks.sweep()
    assert Run.objects.update(created_at=timezone.now() - timedelta(days=2)) == 1
    tasks.sweep()
    assert not Run.objects.exists()
