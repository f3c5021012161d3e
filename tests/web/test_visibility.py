"""What an exam holds is hidden until it opens, by whichever way a student comes."""

import io
import re
import zipfile
from itertools import product

import pytest
from django.urls import get_resolver

from eigengrade.courses.models import Assignment, Enrollment, Item
from exercises.models import Draft, Run, Submission
from tests.support.private_chapter import private_chapter
from tests.support.questions import question_form
from tests.support.second_chapter import serve

from .conftest import Person
from .test_routes import RULES, routes

SUMS = "def {}(X):\n    return X.sum(axis=0)"  # The mistake that shows `skip-centering`.


@pytest.fixture(scope="module")
def chapter(tmp_path_factory):
    return private_chapter(tmp_path_factory.mktemp("chapters") / "private")


@pytest.fixture
def private(course, chapter, monkeypatch):
    """Moves the course to a chapter that is not bundled."""
    serve(chapter, monkeypatch)
    course.chapter_id = chapter.key
    course.save()


def write_question(instructor, prompt):
    instructor.send("bank/new-question/single/", **question_form("single", prompt=prompt))
    return instructor.course.own_questions.last().key


def write_quiz(instructor, title, questions, draw="", **settings):
    page = instructor.send("bank/new-quiz/", title=title, **settings).url
    instructor.browser.post(page, {"questions": questions, "draw": draw})
    return instructor.course.own_quizzes.last().key


def prompts(sitting):
    return [question["prompt"] for question in sitting.started.get("questions", [])]


def text_of(response):
    data = b"".join(response.streaming_content) if response.streaming else response.content
    if zipfile.is_zipfile(io.BytesIO(data)):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            data = b"".join(name.encode() + archive.read(name) for name in archive.namelist())
    return data.decode(errors="replace")


def leaks(student, values):
    """The routes that say "canary" to them, by GET or POST. A new part of a route needs a value."""
    found = set()
    for route in routes(get_resolver().url_patterns):
        if "student" not in RULES[route] or re.match(
            "logout|account/|join|activate|password", route
        ):
            continue
        names = re.findall(r"<(\w+)>", route)
        client = student.api if route.startswith("api/") else student.browser
        for chosen in product(*(values[name] for name in names)):
            path = "/" + re.sub(r"<(\w+)>", "{}", route).format(*chosen)
            replies = [
                client.get(path, follow=True),
                client.get(path, {"q": "center"}, follow=True),
            ]
            if "slug" in names:
                replies.append(client.post(path, {"code": "x = 1"}, follow=True))
            said = "".join(text_of(r).replace(r.request["PATH_INFO"], "") for r in replies)
            if "canary" in said.replace("Atlantic/Canary", "").lower():  # Not an echo, or the zone.
                found.add(route.removeprefix("courses/<course>/"))
    return found


def own_things(student, practice_quiz):
    """Some work of each kind, which also leaves them with the exam's misconception."""
    submission = student.submit(SUMS.format("plain"), "plain")
    student.press("run", "plain", code="x = 1")
    sitting = student.start(practice_quiz)
    sitting.choose(0, "as is")
    student.send("cards/mine/new/", front="Front", back="Back")
    enrollment, course = student.enrollment, student.course
    return {
        "course": [course.id],
        "id": [submission["id"], Run.objects.get().pk, sitting.id, student.due()[0]["id"]],
        "question": [sitting.id_of(0)],
        "answer": [sitting.id_of(0)],
        "case": ["tall"],
        "key": ["figure", "canary", "vectors"],
        "kind": ["exercise", "quiz"],
        "person": [enrollment.public_id],
        "assignment": [*course.assignments.values_list("pk", flat=True)],
        "item": [*Item.objects.values_list("pk", flat=True)],
        "snippet": [enrollment.snippets.create(status="failed").pk],
        **dict.fromkeys(("attachment", "mark"), (course.id,)),  # They have none.
        "note": [course.own_notes.get().id],
        "upload": [enrollment.uploads.create(encoding="utf-8", data=b"a,b").id],
        "export": [enrollment.exports.create(kind="private-cards").id],
        "source": [course.id],  # Of an import of cards, whose address only takes a POST.
        "name": [course.media.create(name="a.png", data=b"image").name],
    }


@pytest.mark.sqlite_only
def test_no_route_shows_an_exam_before_it_opens(clock, private, mei, instructor, assign):
    secret, harmless = (write_question(instructor, text) for text in ("CANARY own", "Harmless"))
    write_question(instructor, "CANARY in no quiz")
    own = write_quiz(instructor, "CANARY quiz", [secret])
    drill = write_quiz(instructor, "Drill", [harmless, secret], is_for_practice="on")
    exam = assign("canary", opens=14, due=15, closes=15, title="Final")
    for key in (own, "vectors"):
        exam.items.create(kind="quiz", key=key, points=10)
    instructor.send(mei.cell(exam), action="excuse", reason="ill")
    slugs = ["canary", "plain", "vectors", own, drill, "my-misconceptions"]
    values = own_things(mei, drill) | {"slug": slugs}
    assert prompts(mei.start("my-misconceptions")) == ["Harmless"]
    assert leaks(mei, values) == set()
    assert not any(m.objects.filter(exercise__key="canary") for m in (Draft, Run, Submission))

    clock.advance(days=14, minutes=1)
    assert [prompts(mei.start(key, exam)) for key in (own, "vectors")] == [
        ["CANARY own"],
        ["CANARY prompt"],
    ]
    pages = ["", "grades/", "exercises/", "exercises/<slug>/", "quizzes/", "lessons/<slug>/"]
    lists = [f"api/v1/courses/<course>/{n}/" for n in ("exercises", "quizzes", "assignments")]
    assert leaks(mei, values) >= {*pages, *lists, "my-work.zip"}


@pytest.mark.parametrize("rules", [{"opens": 1}, {"is_published": False}])
def test_a_private_exercise_is_hidden_from_students_alone(rules, private, mei, assistant, assign):
    exam = assign("canary", **rules)
    assert [mei.page(f"{slug}/").status_code for slug in ("canary", "plain")] == [404, 200]
    assert mei.post({"code": "x = 1", "assignment": str(exam.id)}, "canary").status_code == 404
    assert "0 of 1 exercises" in mei.page().text
    assert '<a href="../../exercises/plain/">that</a>' in mei.visit("lessons/vectors/").text
    assert "Try this, " in mei.visit("lessons/vectors/").text
    assert assistant.page().text.count("Hidden from students") == 1
    assert assistant.submit(SUMS.format("canary"), "canary")["mistakes"] == ["not-divided"]
    exam.items.update(is_removed=True)
    assert mei.page("canary/").status_code == 200


@pytest.mark.parametrize("rules", [{}, {"due": -1, "closes": -1}])
def test_an_assignment_that_has_opened_keeps_its_exercise_in_sight(rules, private, mei, assign):
    assign("canary", opens=14, due=15)
    assign("canary", **rules)
    assert mei.page("canary/").status_code == 200


def test_earlier_work_stays_readable_and_nothing_else_names_it(private, mei, assign):
    submission = mei.submit(SUMS.format("canary"), "canary")
    assert "Canary" in mei.visit().text
    assert "Canary" in mei.due()[0]["reason"]
    assign("canary", opens=1)
    assert "canary" not in (mei.visit().text + mei.visit("cards/review/").text).lower()
    assert "Centering is optional" in mei.due()[0]["reason"]
    assert mei.read(submission).json()["code"] == SUMS.format("canary")
    assert "Back to the exercise" not in mei.result(submission)


def test_bundled_items_stay_for_practice_and_are_not_named(mei, assign):
    assign("pca", opens=1, max_attempts=1)
    assign("kmeans", kind="quiz", opens=1, closes=7)
    assert (mei.page("pca/").status_code, mei.start("kmeans").refusal) == (200, None)
    assert [each["items"] for each in mei.fetch("assignments/").json()["results"]] == [[], []]
    assert mei.marks() == []
    assert "exercises/pca" not in mei.visit("grades/").text


def test_work_keeps_its_mark_if_the_opening_is_moved_past_it(clock, mei, assign):
    homework = assign("pca", "pve")
    mei.submit("x = 1", to=homework)
    Assignment.objects.update(opens_at=homework.due_at)
    assert mei.marks() == [("graded", "0.00")]


def test_an_own_question_is_practiced_only_once_it_is_offered(mei, instructor, assign):
    def is_asked():
        return any("Mine" in prompt for prompt in prompts(mei.start("my-misconceptions")))

    mei.enrollment.findings.create(
        misconception_id="unsupervised/skip-centering",
        shown=True,
        source=mei.enrollment.public_id,
        handed_in_at=mei.course.created_at,
    )
    for key in mei.course.topics:  # So that no bundled question is left to take its place.
        assign(key, kind="quiz", closes=7)
    question = write_question(instructor, "Mine")
    exam = write_quiz(instructor, "Exam", [question])
    assert not is_asked()
    write_quiz(instructor, "Drill", [question], is_for_practice="on")
    assert is_asked()
    assign(exam, kind="quiz", is_published=False, closes=7)
    assert not is_asked()


@pytest.mark.parametrize(("reveal", "afterwards"), [("closed", None), ("never", "no_questions")])
def test_a_whole_pool_is_held_until_its_answers_are_shown(
    reveal, afterwards, clock, mei, instructor, exam, assign
):
    drawn = write_quiz(instructor, "Drawn", exam.pools.get().questions, draw=1)
    assign(drawn, kind="quiz", opens=1, due=2, closes=2, reveal=reveal)
    assert mei.start(exam.key).refusal == "no_questions"
    clock.advance(days=3)
    assert mei.start(exam.key).refusal == afterwards


def test_a_second_sitting_holds_the_key_of_the_first(clock, mei, exam, set_exam):
    sitting = mei.start(exam.key, set_exam(due=1, closes=1))
    sitting.finish()
    set_exam(opens=3, due=4, closes=4)
    clock.advance(days=2)
    assert "SECRET" not in sitting.page() + text_of(mei.visit("my-work.zip"))
    clock.advance(days=3)
    assert "SECRET" in sitting.page()


def warned(instructor, assignment):
    """Each is on its form, and on the list that saving leads to."""
    form, listed = (instructor.visit(f"assignments/{p}").text for p in (f"{assignment.id}/", ""))
    found = re.findall(r'<p class="alert small">(.*?)</p>', form)
    assert all(warning in listed for warning in found)
    return " ".join(found)


def test_an_exam_says_that_a_bundled_key_is_public(instructor, course, exam, assign):
    bundled = course.topics["kmeans"].questions[0].key
    mixed = write_quiz(instructor, "Mixed", [bundled, write_question(instructor, "Mine")])
    assert "public solutions and keys" in instructor.visit("assignments/new/").text
    assert "Its solution is public" in warned(instructor, assign("pca", max_attempts=1))
    for key in (mixed, "pca-directions"):
        assert "keys are public" in warned(instructor, assign(key, kind="quiz", minutes=30))
    assert warned(instructor, assign(exam.key, kind="quiz", minutes=30)) == ""
    assert warned(instructor, assign("pve")) == ""


def test_a_limit_that_another_assignment_gets_around_is_warned_of(private, instructor, mei, assign):
    limited = assign("canary", title="Exam", max_attempts=2, due=1, closes=1)
    free = assign("canary", "plain", title="Drill", opens=2)
    assert warned(instructor, limited) == ""
    limited.extensions.create(enrollment=mei.enrollment, due_at=free.due_at)
    assert "in “Drill” at the same time" in warned(instructor, limited)
    assert "gets around the limits of “Exam”" in warned(instructor, free)


def test_so_is_a_question_that_two_quizzes_share(instructor, exam, set_exam, assign):
    limited = set_exam(max_attempts=1)
    assign(write_quiz(instructor, "Other", exam.pools.get().questions[:1]), kind="quiz")
    assert "gets around the limits" in warned(instructor, limited)


def test_an_exam_says_where_students_meet_its_items(private, instructor, mei, assign, new_course):
    mei.submit("x = 1", "plain")
    mei.start("vectors")
    exam = assign("canary", opens=14, due=15)
    assert warned(instructor, exam) == ""
    assign("canary", title="Week 1", due=-1, closes=-1)
    exam.items.create(kind="exercise", key="plain", points=1)
    exam.items.create(kind="quiz", key="vectors", points=1)
    said = warned(instructor, exam)
    assert ("earlier, in “Week 1”" in said, said.count("already practiced")) == (True, 2)
    other = Person("elsewhere", new_course("Elsewhere")).course
    other.chapter_id = "private"
    other.save()
    assert "Another course uses this chapter" in warned(instructor, exam)
    Enrollment.objects.filter(course=other).update(is_dropped=True)
    assert "Another course" not in warned(instructor, exam)
