"""The exercise changes its mind: PCA is now to be done on the data as they are."""

from dataclasses import replace

import pytest

from eigengrade.accounts.models import AuditEntry
from eigengrade.chapters.library import problems
from eigengrade.courses.content import content_of
from exercises import tasks
from exercises.models import Regrade
from exercises.queue import applying, worker
from grader import Case
from grader.answers import CloseTo, Eigenvectors
from tests.support.sources import PCA, UNCENTERED

from .conftest import lose_wakes

FULL, ZERO = [("graded", "10.00")], [("graded", "0.00")]


@pytest.fixture
def assignment(mei, jun, assign, monkeypatch):
    assignment = assign()
    mei.submit(UNCENTERED, to=assignment)
    jun.submit(PCA, to=assignment)
    content = problems()["unsupervised/pca"]
    exec(UNCENTERED, defined := {})

    def answer(X, k):
        return {
            "components": Eigenvectors(X.T @ X, range(k)),
            "scores": lambda components: CloseTo(X @ components.T, scale=abs(X).max()),
            "variances": CloseTo(defined["pca"](X, k)[2]),
        }

    cases = {key: c for key, c in content.exercise.cases.items() if not isinstance(c, Case)}
    exercise = replace(
        content.exercise, solution=defined["pca"], answer=answer, cases=cases, mistakes={}
    )
    changed = replace(content, exercise=exercise, source="exercise = None")
    monkeypatch.setitem(problems(), "unsupervised/pca", changed)
    for held in (content_of(["unsupervised"]).problems, content_of(["unsupervised"]).exercises):
        monkeypatch.setitem(held, "pca", changed)
    return assignment


@pytest.fixture
def start(instructor, assignment):
    return lambda: instructor.send("regrades/", exercise="pca").url


def decide(instructor, page, do):
    return instructor.browser.post(page, {"do": do}).status_code


def test_preview_apply_and_undo(mei, jun, instructor, start):
    assert "Graded by an older version: 2" in instructor.visit("regrades/").text
    page = start()
    sides = instructor.browser.get(page).context["sides"]
    assert [[student.name for student, *_ in moves] for _, moves in sides] == [["mei"], ["jun"]]
    assert (mei.marks(), jun.marks(), len(mei.misconceptions())) == (ZERO, FULL, 1)
    assert [decide(instructor, page, "apply") for _ in range(2)] == [302, 409]
    assert (mei.marks(), jun.marks(), len(mei.misconceptions())) == (FULL, ZERO, 0)
    assert "older version" not in instructor.visit("regrades/").text
    decide(instructor, page, "undo")
    assert (mei.marks(), jun.marks(), len(mei.misconceptions())) == (ZERO, FULL, 1)


def test_the_seeds_are_the_submissions_own(course, start, monkeypatch):
    seeds, grade = [], worker.grade
    monkeypatch.setattr(
        worker, "grade", lambda *given, turn: seeds.append(given[-1]) or grade(*given)
    )
    type(course).objects.update(seeds=[1])
    start()
    assert len(seeds) == 2
    assert set(seeds) <= set(course.seeds)


def test_a_discarded_regrade_changes_nothing(mei, instructor, start):
    page = start()
    assert [decide(instructor, page, do) for do in ("discard", "apply", "undo")] == [302, 409, 409]
    assert mei.marks() == ZERO


def test_an_override_stays(jun, instructor, assignment, start):
    instructor.send(jun.cell(assignment), action="points", points=9, reason="by hand")
    page = start()
    assert "which stay: 1" in instructor.browser.get(page).text
    decide(instructor, page, "apply")
    assert jun.marks() == [("graded", "9.00")]


def test_a_failed_regrade_keeps_the_old_score(jun, instructor, start, monkeypatch):
    monkeypatch.setattr(worker, "grade", None)
    page = start()
    assert "keep their old score: 2" in instructor.browser.get(page).text
    assert decide(instructor, page, "apply") == 302
    assert jun.marks() == FULL


def test_only_the_latest_can_be_undone(mei, instructor, start):
    first = start()
    decide(instructor, first, "apply")
    second = start()
    assert decide(instructor, first, "undo") == 409
    decide(instructor, second, "apply")
    assert [decide(instructor, page, "undo") for page in (first, second, first)] == [409, 302, 302]
    assert mei.marks() == ZERO


def test_it_waits_for_live_work_and_then_resumes(mei, instructor, start, monkeypatch):
    with monkeypatch.context() as lost:
        lose_wakes(lost, "submissions")
        mei.submit(PCA, query="")
    page = start()
    assert start() == page
    assert {e.status for e in Regrade.objects.get().evaluations.all()} == {"queued"}
    assert decide(instructor, page, "apply") == 409
    tasks.drain("submissions")
    tasks.drain("regrades")
    assert decide(instructor, page, "apply") == 302


@pytest.mark.parametrize(
    ("do", "doing", "done", "marks"),
    [
        ("apply", "Being applied", "Applied", (FULL, ZERO)),
        ("undo", "Being undone", "Undone", (ZERO, FULL)),
    ],
)
def test_it_is_carried_out_by_whole_students_and_goes_on_after_a_crash(
    do, doing, done, marks, mei, jun, instructor, assignment, start, monkeypatch
):
    mei.submit("x = 1", to=assignment)
    jun.submit("x = 1", to=assignment)
    page = start()
    if do == "undo":
        decide(instructor, page, "apply")
    entries = AuditEntry.objects.count()
    lose_wakes(monkeypatch, "applying")
    monkeypatch.setattr(applying, "BATCH_SIZE", 1)
    assert decide(instructor, page, do) == 302
    applying.apply_next_batch()
    with monkeypatch.context() as broken:
        broken.setattr(applying, "note_findings", None)
        tasks.drain("applying")
    text = instructor.browser.get(page).text
    assert (doing in text, "2 of 4 scores switched" in text, done in text) == (True, True, False)
    assert "A regrade is being applied or undone" in instructor.visit("gradebook/").text
    assert (start(), AuditEntry.objects.count()) == (page, entries)
    assert [decide(instructor, page, other) for other in ("apply", "undo", "discard")] == [409] * 3
    tasks.drain("applying")
    assert (done in instructor.browser.get(page).text, (mei.marks(), jun.marks())) == (True, marks)
    assert AuditEntry.objects.count() == entries + 1
    assert "A regrade is being applied or undone" not in instructor.visit("gradebook/").text
