from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone

from eigengrade.accounts.models import User
from eigengrade.courses.models import Assignment, Course
from exercises import tasks
from exercises.models import Submission
from exercises.queue import worker
from tests.support.sources import PCA, UNCENTERED


def refusal(person, assignment):
    response = person.post({"code": PCA, "assignment": assignment and str(assignment.id)})
    return response.status_code, response.json()["error"]["code"]


def in_days(days):
    return f"{timezone.now() + timedelta(days):%Y-%m-%dT%H:%M}"


@pytest.fixture
def fields(assign, course):
    return {
        "title": "HW",
        "category": course.categories.get().pk,
        "is_published": "on",
        "opens_at": "2027-03-01T08:00",
        "due_at": "2027-03-13T23:59",
        "late_penalty": 0,
        "reveal": "closed",
        "keep": "best",
        "credit": "all",
        "exercise:pca": "7.5",
    }


def test_only_work_for_an_assignment_counts(mei, assign):
    assignment = assign()
    mei.submit(PCA)
    assert mei.marks() == [("not_due", None)]
    assert mei.submit(PCA, to=assignment)["assignment"] == str(assignment.id)
    assert mei.marks() == [("graded", "10.00")]


@pytest.mark.parametrize(
    ("slug", "rules", "expected"),
    [
        ("pca", {"opens": 1}, (409, "not_open")),
        ("pca", {"due": -2, "closes": -1}, (409, "closed")),
        ("pca", {"is_published": False}, (400, "no_assignment")),
        ("pve", {}, (400, "no_assignment")),
    ],
)
def test_work_outside_an_assignment_is_refused(slug, rules, expected, mei, assign):
    assert refusal(mei, assign(slug, **rules)) == expected
    assert not Submission.objects.exists()


def test_another_courses_assignment_is_refused(outsider, assign):
    assert refusal(outsider, assign()) == (400, "no_assignment")


def test_a_limit_stops_attempts_and_practice_and_not_run(mei, jun, assign):
    assignment = assign(max_attempts=1)
    for _ in range(2):
        sent = mei.post({"code": PCA, "assignment": str(assignment.id)}, idempotency_key="k")
        assert sent.status_code in (200, 201)
    assert refusal(mei, assignment) == (409, "no_attempts")
    assert refusal(jun, None) == (409, "practice_closed")
    assert "all your attempts" in mei.press("submit", code="x = 1", assignment=assignment.id).text
    assert "Attempts left: 0" in mei.page("pca/").text
    assert "The examples pass" in mei.press("run", code=PCA).text
    Assignment.objects.update(closes_at=timezone.now())
    mei.submit(PCA)


def test_our_fault_costs_no_attempt_and_is_no_zero(mei, assign, monkeypatch):
    assignment = assign(due=-1, max_attempts=1)
    with monkeypatch.context() as broken:
        broken.setattr(worker, "grade", None)
        assert mei.submit(PCA, to=assignment)["status"] == "system_error"
    assert mei.marks() == [("pending", None)]
    assert mei.submit(PCA, to=assignment)["status"] == "passed"


def test_lateness_goes_by_receipt_and_not_by_grading(mei, assign, lost_wakes):
    mei.submit(PCA, to=assign(late_penalty=50), query="")
    Assignment.objects.update(due_at=Submission.objects.get().received_at)
    tasks.drain("submissions")
    assert mei.marks() == [("graded", "10.00")]


def test_an_extension_holds_everywhere_for_one_student(mei, jun, assistant, assign):
    assignment = assign(due=-3.5, closes=-2, late_penalty=10, max_attempts=1)
    path, student = f"assignments/{assignment.id}/extensions/", mei.enrollment.public_id
    assistant.send(path, enrollment=student, due_at=in_days(2), reason="ill")
    assistant.send(path, enrollment=student, extra_attempts=1)
    assert (mei.marks(), jun.marks()) == ([("not_due", None)], [("missing", "0.00")])
    assert "Extended" in mei.visit().text
    assert "ill" not in mei.visit("grades/").text.split()
    assert mei.fetch("assignments/").json()["results"][0]["max_attempts"] == 2
    mei.submit(UNCENTERED, to=assignment)
    mei.submit(PCA, to=assignment)
    assert (mei.marks(), refusal(jun, assignment)) == ([("graded", "10.00")], (409, "closed"))
    assistant.send(f"{path}{student}/remove/")
    assert mei.marks() == [("graded", "6.00")]


def test_times_are_typed_and_shown_in_the_courses_zone(instructor, mei, fields):
    instructor.send("settings/", title="Statistics", time_zone="America/New_York")
    skipped = instructor.send("assignments/new/", **fields, closes_at="2027-03-14T02:30")
    assert "America/New_York" in skipped.context["form"].errors["closes_at"][0]
    instructor.send("assignments/new/", **fields, closes_at="2027-03-14T23:59")
    assert Assignment.objects.get().due_at == datetime(2027, 3, 14, 4, 59, 59, 999_999, UTC)
    for words in ("Sat 13 Mar 2027, 23:59", "Sun 14 Mar 2027, 23:59", "America/New_York"):
        assert words in mei.visit("grades/").text


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"due_at": "2027-02-01T00:00"}, "before it opens"),
        ({"closes_at": "2027-03-02T00:00"}, "before it is due"),
        ({"due_at": "9999-12-31T23:59"}, "Check the year"),
        ({"exercise:pca": ""}, "at least one item"),
        ({"exercise:pca": "NaN"}, "Enter a number"),
        ({"late_penalty": 101}, "less than or equal to 100"),
    ],
)
def test_a_senseless_assignment_is_explained(change, words, instructor, fields):
    assert words in instructor.send("assignments/new/", **fields | change).text
    assert not Assignment.objects.exists()


def test_a_removed_item_keeps_its_work(instructor, mei, assign, fields):
    assignment = assign()
    mei.submit(PCA, to=assignment)
    path = f"assignments/{assignment.id}/"
    assert instructor.send(f"{path}delete/").status_code == 409
    instructor.send(path, **fields | {"exercise:pca": "", "exercise:pve": 5})
    assert [state for state, _ in mei.marks()] != ["graded"]
    instructor.send(path, **fields)
    assert mei.marks() == [("graded", "7.50")]
    log = instructor.visit("log/").text
    assert "Principal component analysis: <del>10.00</del> → —" in log
    assert "Category: " not in log


def test_a_copy_has_the_work_at_the_same_hours_and_none_of_the_people(instructor, mei, fields):
    instructor.send("settings/", title="Statistics", time_zone="America/New_York")
    instructor.send("assignments/new/", **fields)
    instructor.send("copy/", title="Fall", starts_on="2027-09-06")
    copy = Course.objects.get(title="Fall")
    assignment = copy.assignments.get(category__course=copy, items__points="7.5")
    assert f"{assignment.due_at.astimezone(copy.zone):%m-%d %H:%M}" == "09-18 23:59"
    assert [enrollment.user for enrollment in copy.enrollments.all()] == [instructor.user]
    kept = mei.fetch("assignments/").json()["results"]
    assert (copy.seeds != mei.course.seeds, len(kept)) == (True, 1)


def test_copying_needs_the_right_to_create_courses(instructor):
    User.objects.update(can_create_courses=False)
    assert instructor.send("copy/", title="Fall", starts_on="2027-09-06").status_code == 403


def test_the_next_step_is_due_work_then_the_first_unfinished_topic(mei, assign):
    def step():
        return mei.visit().text.partition("Your next step")[2].partition("</h2>")[0]

    assignment = assign("pve", max_attempts=1)
    mei.submit(UNCENTERED)
    assert "Proportion of variance" in step()
    mei.submit("pve = 1", "pve", to=assignment)
    assert "Learning without labels" in step()


def test_saving_an_exam_says_at_once_that_its_key_is_public(instructor, fields):
    saved = instructor.send("assignments/new/", **fields, max_attempts=1)
    told = [str(message) for message in instructor.browser.get(saved.url).context["messages"]]
    assert sum("Its solution is public" in message for message in told) == 1
