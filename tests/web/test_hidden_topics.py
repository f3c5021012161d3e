"""A hidden topic is gone for students, and nothing of theirs is lost."""

import pytest

from eigengrade.chapters.library import chapters
from eigengrade.courses.models import Course
from flashcards.models import SCHEDULE_FIELDS, Card
from tests.support.forms import button
from tests.support.sources import PCA, UNCENTERED

from .test_undo import undo
from .test_visibility import (  # noqa: F401 (two are fixtures)
    chapter,
    leaks,
    own_things,
    private,
    write_question,
    write_quiz,
)

PAGE = "settings/chapters/"
BUNDLED = chapters()["unsupervised"]
PCA_TOPIC = next(t for t in BUNDLED.topics if BUNDLED.exercises["pca"] in t.exercises)
CENTERING, _section = BUNDLED.cleared_up_in["skip-centering"]


def hiding(instructor, *topics):
    press = button(instructor.visit(PAGE))
    for topic in topics:
        del press.fields[f"show-{topic}"]
    return press


def hide(instructor, *topics):
    assert hiding(instructor, *topics).send(instructor.browser).status_code == 302


def slugs(person, route):
    return {entry["slug"] for entry in person.every(route)}


@pytest.mark.usefixtures("private")
@pytest.mark.sqlite_only
def test_no_route_shows_its_items(instructor, mei):
    own = write_question(instructor, "Harmless")
    drill = write_quiz(instructor, "Drill", [own], is_for_practice="on")
    mixed = write_quiz(instructor, "Mixed", [own, "filed"], is_for_practice="on")
    values = own_things(mei, drill) | {"slug": ["canary", "vectors", mixed, "my-misconceptions"]}
    hide(instructor, "vectors")
    assert leaks(mei, values) == set()
    assert len(mei.start(mixed).started["questions"]) == 1


def test_it_leaves_every_list_and_page_of_students_alone(instructor, assistant, mei):
    topic = instructor.course.topics["kmeans"]
    term = next(note.term for note in topic.notes if note.term)
    instructor.send("deck/new/", front="Lloyd?", back="Yes", topic="kmeans")

    def seen_by(person):
        lists = (slugs(person, route) for route in ("lessons/", "quizzes/", "exercises/"))
        pages = ("lessons/kmeans/", "lessons/kmeans/figures/lloyd-steps.json", "exercises/kmeans/")
        fronts = [card["front"] for card in person.every("cards/")]
        return [
            *("kmeans" in listed for listed in lists),
            *(person.visit(page).status_code != 404 for page in (*pages, "quizzes/kmeans/")),
            person.start("kmeans").response.status_code != 404,
            *(front in fronts for front in (topic.notes[0].front["en"], "Lloyd?")),
            term in [each for each, _topic in person.visit("glossary/").context["terms"]],
            'href="kmeans/' in person.visit("lessons/").text,
            "lessons/kmeans/" in person.visit("lessons/", q="centroid").text,
            "topic=kmeans" in person.visit("cards/").text,
            'value="kmeans"' in person.visit("cards/mine/new/").text,
        ]

    hide(instructor, "kmeans")
    assert not any(seen_by(mei))
    assert all(seen_by(assistant))
    undo(instructor)
    assert all(seen_by(mei))


@pytest.mark.parametrize("language", ["en", "zh-hant"])
def test_the_summary_and_other_lessons_leave_it_out(language, instructor, mei):
    def lesson(key):
        address = f"/courses/{mei.course.id}/lessons/{key}/"
        return mei.browser.get(address, headers={"Accept-Language": language}).text

    whole = lesson("summary")
    hide(instructor, "density-clustering", "decision-trees", "kmeans")
    trimmed = lesson("summary")
    for part in ("minPts", "DBSCAN", 'id="trees"', "K-medoids"):
        assert part in whole
        assert part not in trimmed
    assert trimmed.count("../soft-clustering/") == whole.count("../soft-clustering/")
    assert "../kmeans/" not in lesson("soft-clustering") + lesson("manifold-learning")


def test_work_and_grades_stay(instructor, mei, assign):
    graded = mei.submit(PCA, to=(homework := assign("pca")))
    practice, sitting = mei.submit("x = 1", "kmeans"), mei.start("kmeans")
    sitting.finish()
    before = mei.fetch("grades/").json(), sitting.read()
    hide(instructor, "kmeans", PCA_TOPIC.key)
    assert (mei.fetch("grades/").json(), sitting.read()) == before
    assert mei.submit(PCA, to=homework)["score"] == graded["score"]
    assert f"/submissions/{practice['id']}/" in mei.page().text
    assert f"/attempts/{sitting.id}/" in mei.visit("quizzes/").text
    assert [each["id"] for each in mei.every("exercises/kmeans/submissions/")] == [practice["id"]]
    assert mei.post({"code": "x = 2"}, "kmeans").status_code == 404


def test_an_assignment_opens_its_items_alone(clock, instructor, mei, assign):
    assign("kmeans", opens=1)
    test = assign("kmeans", kind="quiz", opens=1, closes=7)
    hide(instructor, "kmeans")
    assert mei.page("kmeans/").status_code == 404
    clock.advance(days=2)
    topic = instructor.course.topics["kmeans"]
    assert slugs(mei, "exercises/") & {each.key for each in topic.exercises} == {"kmeans"}
    assert len(mei.start("kmeans", test).started["questions"]) == len(topic.questions)
    assert mei.visit("lessons/kmeans/").status_code == 404


def test_feedback_and_home_no_longer_lead_to_it(instructor, mei):
    submission = [mei.submit(UNCENTERED + "\n" * n) for n in range(3)][-1]
    home = next(t for t in BUNDLED.topics for m in t.misconceptions if m.key == "skip-centering")
    assert f"lessons/{CENTERING}/" in mei.result(submission)
    assert mei.misconceptions() == ["skip-centering"]
    hide(instructor, *{CENTERING, home.key})
    assert f"lessons/{CENTERING}/" not in mei.result(submission) + mei.visit().text
    assert mei.misconceptions() == []
    assert not any(card["reason"] for card in mei.due())


def test_card_schedules_are_kept_and_own_cards_stay(instructor, mei):
    first = BUNDLED.topics[0].key
    mei.rate(card := mei.due()[0], 4)
    mei.send("cards/mine/new/", front="Mine", back="Back", topic=first)
    stored = Card.objects.filter(public_id=card["id"]).values("pile", *SCHEDULE_FIELDS)
    before = stored.get()
    hide(instructor, first)
    assert mei.rate(card, 1).status_code == 404
    assert mei.due()[0]["front"] == "Mine"
    undo(instructor)
    assert mei.card(card)["front"] == card["front"]
    assert stored.get() == before


def test_an_old_form_does_not_show_a_topic_again(instructor):
    stale = hiding(instructor, "kernel-pca")
    hide(instructor, "kmeans")
    conflict = stale.send(instructor.browser)
    assert "changed elsewhere" in conflict.text
    button(conflict).send(instructor.browser)
    assert set(Course.objects.get().hidden_topics) == {"kernel-pca", "kmeans"}


def test_a_copy_hides_it_too(instructor):
    hide(instructor, "kmeans")
    instructor.send("copy/", title="Next", starts_on="2030-09-01")
    assert Course.objects.get(title="Next").hidden_topics == ["kmeans"]
