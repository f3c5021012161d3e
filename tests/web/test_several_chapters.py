"""A course on the bundled chapter and a private one."""

from dataclasses import replace

import pytest
from django.core.management import CommandError

from eigengrade.accounts.models import AuditEntry, User
from eigengrade.chapters.library import chapters
from eigengrade.courses.models import Course, Finding
from eigengrade.formats import apkg
from eigengrade.site import startup
from exercises.models import Exercise, Submission
from tests.support.forms import button
from tests.support.second_chapter import SUMS, second_chapter, serve
from tests.support.sources import UNCENTERED

from .test_undo import undo

PAGE = "settings/chapters/"


@pytest.fixture(scope="module")
def chapter(tmp_path_factory):
    return second_chapter(tmp_path_factory.mktemp("chapters") / "second")


@pytest.fixture
def served(course, chapter, monkeypatch):
    serve(chapter, monkeypatch)


@pytest.fixture
def both(served, course):
    course.further_chapters = ["second"]
    course.save()


@pytest.fixture
def restart(monkeypatch):
    monkeypatch.setattr(startup, "call_command", lambda *args, **options: None)
    return lambda **options: startup.prepare_database(republish=True, **options)


def slugs(person, route):
    return [entry["slug"] for entry in person.every(route)]


def with_exercises(chapter, *added, without=""):
    topics = [
        replace(topic, exercises=[each for each in topic.exercises if each.key != without])
        for topic in chapter.topics
    ]
    topics[0].exercises.extend(replace(each, chapter=chapter.key) for each in added)
    return replace(chapter, topics=topics)


def test_chapters_follow_each_other(both, mei):
    [listed] = mei.api.get("/api/v1/courses/").json()["results"]
    assert (listed["chapter"], listed["chapters"]) == ("unsupervised", ["unsupervised", "second"])
    assert slugs(mei, "exercises/") == [*chapters()["unsupervised"].exercises, "canary", "plain"]
    assert slugs(mei, "lessons/")[-2:] == ["numpy-habits", "vectors"]
    assert slugs(mei, "quizzes/")[-1] == "vectors"
    assert "Center?" in mei.visit("cards/browse/", topic="vectors").text
    assert '/vectors/#centering"' in mei.visit("lessons/", q="zebras").text


def test_work_and_findings_belong_to_the_items_own_chapter(both, mei, jun):
    mei.submit(SUMS.format("canary"), "canary")
    mei.submit(UNCENTERED)
    jun.start("vectors").choose(0, "no")
    assert {s.exercise_id for s in Submission.objects.all()} == {
        "second/canary",
        "unsupervised/pca",
    }
    shown = Finding.objects.values_list("misconception", flat=True)
    assert set(shown) == {"second/sums-are-means", "unsupervised/skip-centering"}
    assert mei.misconceptions() == ["skip-centering", "sums-are-means"]
    assert jun.due()[0]["front"] == "Center?"


def test_each_chapter_keeps_its_summary(both, mei):
    listing = mei.visit("lessons/").text
    assert 'href="summary/"' in listing
    assert 'href="summary_second/"' in listing
    assert "Principal components" in mei.visit("lessons/summary/").text
    assert "Vectors in brief." in mei.visit("lessons/summary_second/").text
    assert 'href="../summary_second/"' in mei.visit("lessons/vectors/").text


def test_only_the_private_chapters_items_are_hidden_before_an_exam(both, mei, assign):
    assign("pca", "canary", opens=1)
    assert [mei.page(f"{slug}/").status_code for slug in ("pca", "canary")] == [200, 404]


def test_a_card_is_exported_under_its_own_chapter(both, mei, monkeypatch):
    written = []
    monkeypatch.setattr(apkg, "write", lambda title, cards, now: written.extend(cards) or b"")
    monkeypatch.setattr(apkg, "listed_files", lambda data: [])
    mei.visit("cards.apkg")
    guids = {card.guid for card in written}
    assert "eigengrade:second/center" in guids
    assert {f"eigengrade:unsupervised/{key}" for key in chapters()["unsupervised"].notes} < guids


def test_a_copy_has_the_same_chapters(both, instructor):
    instructor.send("copy/", title="Next", starts_on="2030-09-01")
    assert Course.objects.get(title="Next").chapter_keys == ["unsupervised", "second"]


def test_start_up_names_a_clash_that_came_later(both, chapter, restart, monkeypatch):
    pca = chapters()["unsupervised"].exercises["pca"]
    monkeypatch.setitem(chapters(), "second", with_exercises(chapter, pca))
    with pytest.raises(CommandError, match=r"Statistics.*pca is in unsupervised and in second"):
        restart()
    assert not Exercise.objects.filter(pk="second/pca").exists()


def test_start_up_refuses_to_swap_an_exercise_that_is_set(
    both, chapter, assign, restart, monkeypatch
):
    assign("canary")
    moved = with_exercises(chapters()["unsupervised"], chapter.exercises["canary"])
    monkeypatch.setitem(chapters(), "unsupervised", moved)
    monkeypatch.setitem(chapters(), "second", with_exercises(chapter, without="canary"))
    with pytest.raises(CommandError, match="canary was used from second, and is now in unsuper"):
        restart()


def test_start_up_misses_a_further_chapter(both, mei, restart, monkeypatch):
    monkeypatch.delitem(chapters(), "second")
    with pytest.raises(CommandError, match="--retire second"):
        restart()
    restart(retire=["second"])
    assert [mei.page(f"{slug}/").status_code for slug in ("pca", "canary")] == [200, 404]


def chapters_of(person):
    return person.api.get("/api/v1/courses/").json()["results"][0]["chapters"]


def test_a_chapter_that_is_added_stays_hidden_until_it_is_shown(served, instructor, mei):
    button(instructor.visit(PAGE), "Add").send(instructor.browser)
    assert chapters_of(mei) == ["unsupervised", "second"]
    assert "canary" not in slugs(mei, "exercises/")
    assert mei.visit("lessons/summary_second/").status_code == 404
    assert "Second" not in mei.visit("lessons/").text + mei.page().text
    assert "Added a chapter" in instructor.visit("log/").text
    button(instructor.visit(PAGE)).filled(**{"show-vectors": "on"}).send(instructor.browser)
    assert mei.submit(SUMS.format("canary"), "canary")["mistakes"] == ["not-divided"]


@pytest.mark.parametrize("key", ["unsupervised", "second", "nowhere"])
def test_only_a_chapter_that_the_course_lacks_is_added(key, both, instructor):
    assert "cannot be added now" in instructor.send(PAGE, add="1", chapter=key).text
    assert chapters_of(instructor) == ["unsupervised", "second"]


def test_a_private_chapter_is_for_those_who_may_create_courses(served, instructor):
    User.objects.filter(pk=instructor.user.pk).update(can_create_courses=False)
    assert "Second" not in instructor.visit(PAGE).text
    instructor.send(PAGE, add="1", chapter="second")
    assert chapters_of(instructor) == ["unsupervised"]


def test_a_chapter_whose_keys_clash_is_refused_with_them(served, chapter, instructor, monkeypatch):
    bundled = chapters()["unsupervised"]
    topics = [*chapter.topics, *(topic for topic in bundled.topics if topic.key == "kmeans")]
    monkeypatch.setitem(chapters(), "second", replace(chapter, topics=topics))
    said = instructor.send(PAGE, add="1", chapter="second").text
    assert f"Topics: kmeans; Exercises: {topics[1].exercises[0].key}, " in said
    assert f", … ({len(topics[1].questions)}); Cards: " in said
    assert chapters_of(instructor) == ["unsupervised"]


def test_a_retired_key_that_is_still_set_is_not_taken_over(served, instructor, assign):
    assign("canary")
    assert "Exercises: canary" in instructor.send(PAGE, add="1", chapter="second").text


def test_an_unused_chapter_is_removed_and_brought_back(both, instructor, mei):
    instructor.submit(SUMS.format("canary"), "canary")
    mei.due()
    button(instructor.visit(PAGE), "Remove").send(instructor.browser)
    instructor.send(PAGE, remove="unsupervised")
    assert chapters_of(mei) == ["unsupervised"]
    assert "Center?" not in [card["front"] for card in mei.every("cards/")]
    undo(instructor)
    assert chapters_of(mei) == ["unsupervised", "second"]


def review_a_card(student):
    student.rate(next(c for c in student.every("cards/") if c["front"] == "Center?"), 3)


def ask_in_a_quiz(instructor):
    page = instructor.send("bank/new-quiz/", title="Own").url
    instructor.browser.post(page, {"questions": ["filed"]})


USES = {
    "submission": lambda mei, instructor, assign: mei.submit("x = 1", "plain"),
    "draft": lambda mei, instructor, assign: mei.press("draft", "plain", code="x = 1"),
    "answer": lambda mei, instructor, assign: mei.start("vectors").choose(0, "no"),
    "review": lambda mei, instructor, assign: review_a_card(mei),
    "exercise-item": lambda mei, instructor, assign: assign("plain", is_published=False),
    "quiz-item": lambda mei, instructor, assign: assign("vectors", kind="quiz"),
    "pool": lambda mei, instructor, assign: ask_in_a_quiz(instructor),
}


@pytest.mark.parametrize("use", USES)
def test_a_chapter_in_use_is_neither_removed_nor_undone(use, served, instructor, mei, assign):
    instructor.send(PAGE, add="1", chapter="second")
    added = AuditEntry.objects.get(action="chapter-added")
    USES[use](mei, instructor, assign)
    for path in (PAGE, f"log/{added.pk}/undo/"):
        said = instructor.send(path, remove="second").text + instructor.visit(PAGE).text
        assert "Hide its topics instead" in said
        assert chapters_of(mei) == ["unsupervised", "second"]
