"""One Start and one clock, kept by the server, for code and questions together."""

from datetime import timedelta

import pytest

from eigengrade.courses.models import Enrollment, Sitting
from eigengrade.exams.services import finish_those_out_of_time
from tests.support.forms import button
from tests.support.sources import PCA, UNCENTERED

from .conftest import Person
from .conftest import Sitting as Attempt


@pytest.fixture
def midterm(clock, assign, exam):
    rules = {"minutes": 30, "is_exam": True, "access_code": "Blue Owl", "hides_hints": True}
    midterm = assign("pca", opens=-1, due=1, closes=1, title="Midterm", **rules)
    midterm.items.create(kind="quiz", key=exam.key, points=10, position=1)
    return midterm


def start(who, midterm, code="blue owl"):
    route = f"/api/v1/courses/{who.course.id}/exams/{midterm.pk}/"
    return who.api.post(route, {"code": code}, "application/json")


def seconds_left(who, midterm):
    return who.visit(f"exams/{midterm.pk}/clock/").json()["seconds"]


def attempt_of(who, started):
    [id] = [item["attempt"] for item in started.json()["items"] if item["attempt"]]
    return Attempt(who, who.api.get(f"/api/v1/attempts/{id}/"))


def test_nothing_of_it_can_be_reached_without_the_code_and_a_start(midterm, mei):
    assert '"pca"' not in mei.fetch("assignments/").text
    assert mei.post({"code": PCA, "assignment": str(midterm.pk)}).status_code >= 400
    assert start(mei, midterm, "red owl").json()["error"]["code"] == "wrong_code"
    assert "Blue Owl" not in mei.visit(f"exams/{midterm.pk}/").text + mei.fetch("assignments/").text
    assert [start(mei, midterm).status_code for _ in range(2)] == [201, 200]
    assert mei.post({"code": PCA, "assignment": str(midterm.pk)}).status_code == 201


def test_one_minute_is_singular(midterm, mei):
    midterm.minutes = 1
    midterm.save()
    page = mei.visit(f"exams/{midterm.pk}/").text
    assert "You have 1 minute from" in page
    assert "1 minutes" not in page + mei.visit().text


def test_at_the_end_the_draft_is_handed_in_and_nothing_more_is_taken(clock, midterm, mei):
    attempt = attempt_of(mei, start(mei, midterm))
    clock.advance(minutes=29)
    assert seconds_left(mei, midterm) == 60
    mei.press("draft", code=UNCENTERED, version="tab:1")
    clock.advance(seconds=61)
    assert mei.post({"code": PCA, "assignment": str(midterm.pk)}).status_code >= 400
    assert attempt.put(0, {"options": []}).status_code == 409
    [handed_in] = mei.enrollment.submissions.all()
    assert (handed_in.code, handed_in.assignment_id) == (UNCENTERED, midterm.pk)
    assert [state for state, _points in mei.marks()] == ["graded", "graded"]
    assert start(mei, midterm).json()["items"] == []


def test_the_draft_of_someone_who_walked_away_is_handed_in_too(clock, midterm, mei):
    start(mei, midterm)
    mei.press("draft", code=PCA, version="tab:1")
    clock.advance(minutes=31)
    finish_those_out_of_time(clock.now)
    assert mei.enrollment.submissions.get().code == PCA
    assert mei.marks()[0] == ("graded", "10.00")


def test_all_else_is_closed_meanwhile_in_every_course(clock, assign, mei, jun, new_course):
    earlier, other = mei.submit(PCA), new_course("Other")
    mei.press("draft", code=f"{PCA}# from before", version="tab:1")
    Enrollment.objects.create(course=other, user=mei.user, name="mei")
    midterm = assign("pca", opens=-1, due=1, closes=1, minutes=30, is_exam=True)
    start(mei, midterm)
    pages = [
        "",
        "lessons/kmeans/",
        "cards/review/",
        "glossary/",
        "exercises/kmeans/",
        "my-work.zip",
    ]
    assert {mei.visit(page).get("Location") for page in pages} == {
        f"/courses/{mei.course.id}/exams/{midterm.pk}/"
    }
    routes = ["lessons/", "cards/due/", "exercises/", "quizzes/", "exercises/pca/notebook/"]
    assert {mei.fetch(route).status_code for route in routes} == {403}
    assert mei.read(earlier).status_code == 403
    assert mei.browser.get(f"/courses/{other.id}/exercises/pca/").status_code == 302
    for text in (mei.page("pca/").text, mei.page("pca/history/").text):
        assert "from before" not in text
        assert earlier["id"] not in text
    assert earlier["id"] not in mei.fetch("exercises/pca/submissions/").text
    assert jun.visit("lessons/kmeans/").status_code == 200
    mei.send(f"exams/{midterm.pk}/finish/")
    assert (mei.visit("lessons/kmeans/").status_code, mei.read(earlier).status_code) == (200, 200)


def test_hints_are_off_while_it_runs(midterm, mei):
    start(mei, midterm)
    report = mei.explained(UNCENTERED, to=midterm)
    assert [mistake["hint"] for mistake in report["feedback"]] == [""]
    midterm.course.assignments.update(hides_hints=False)
    assert mei.read(report).json()["feedback"][0]["hint"]


def test_an_accommodation_and_more_minutes(clock, midterm, mei, jun, assistant, instructor):
    page = instructor.visit(f"people/{mei.enrollment.public_id}/")
    button(page).filled(time_factor="1.5").send(instructor.browser)
    attempt = attempt_of(jun, start(jun, midterm))
    start(mei, midterm)
    assert (seconds_left(mei, midterm), seconds_left(jun, midterm)) == (45 * 60, 30 * 60)
    clock.advance(minutes=32)
    assert seconds_left(jun, midterm) is None
    live = f"exams/{midterm.pk}/live/"
    assert assistant.visit(live).context["counts"] == {"silent": 1, "finished": 1}
    assistant.send(live, minutes=5, student=jun.enrollment.public_id)
    assert (seconds_left(mei, midterm), seconds_left(jun, midterm)) == (13 * 60, 5 * 60)
    assert attempt.put(0, {"options": []}).status_code < 300
    assistant.send(live, minutes=10)
    assert (seconds_left(mei, midterm), seconds_left(jun, midterm)) == (28 * 60, 15 * 60)
    assert assistant.visit(live).context["counts"] == {"working": 2}


def test_an_accommodation_holds_for_a_timed_quiz_too(clock, set_exam, exam, mei):
    Enrollment.objects.filter(pk=mei.enrollment.pk).update(time_factor=2)
    mei.start(exam.key, set_exam(minutes=10))
    assert mei.enrollment.quiz_attempts.get().ends_at == clock.now + timedelta(minutes=20)


def test_a_section_sits_it_at_its_own_time(clock, midterm, mei, jun, instructor):
    Enrollment.objects.filter(pk=mei.enrollment.pk).update(section="B")
    times = {"opens_at": f"{clock.date(3)}T09:00", "closes_at": f"{clock.date(3)}T10:00"}
    assert instructor.send(f"exams/{midterm.pk}/sections/", section="B", **times).url
    assert start(mei, midterm).json()["error"]["code"] == "not_open"
    clock.set(3, 9, 45)
    assert start(jun, midterm).json()["error"]["code"] == "closed"
    assert '"pca"' not in jun.fetch("assignments/").text  # Another section has yet to sit it.
    assert start(mei, midterm).status_code == 201
    assert seconds_left(mei, midterm) <= 16 * 60


def test_each_gets_one_item_of_a_pool_and_is_graded_on_that_alone(clock, assign, course):
    midterm = assign("pca", "covariance", opens=-1, due=1, closes=1, minutes=30, is_exam=True)
    midterm.items.update(pool="A")
    who = Person("student", course)
    [drawn] = [item["key"] for item in start(who, midterm).json()["items"]]
    [other] = {"pca", "covariance"} - {drawn}
    assert (who.page(f"{drawn}/").status_code, who.page(f"{other}/").status_code) == (200, 302)
    clock.advance(days=2)
    assert who.marks() == [("missing", "0.00")]
    assert len(Sitting.objects.get().drawn) == 1
