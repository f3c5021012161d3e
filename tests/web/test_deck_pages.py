"""Browsing and writing cards, and what staff see and grade."""

import pytest

from flashcards import authoring
from flashcards.models import Card, Entry

pytestmark = pytest.mark.usefixtures("clock")


def fronts(page):
    return [faces[0] for *_, faces in page.context["cards"]]


def test_browsing_searches_both_languages_and_leaves_the_schedule_alone(mei):
    due = mei.due()
    assert "**dendrogram**" in fronts(mei.visit("cards/browse/", q="樹狀圖"))
    assert "**dendrogram**" in fronts(mei.visit("cards/browse/", q="ＤＥＮＤＲＯ"))
    plain = fronts(mei.visit("cards/browse/", topic="kmeans"))
    shuffled = fronts(mei.visit("cards/browse/", topic="kmeans", shuffle="7"))
    assert plain != shuffled
    assert sorted(plain) == sorted(shuffled)
    assert (mei.due(), Entry.objects.count()) == (due, 0)


@pytest.mark.parametrize(
    ("query", "first"),
    [("碎石圖", "scree plot"), ("cauchy-schwarz", "Cauchy–Schwarz inequality"), ("RANK", "rank")],
)
def test_the_glossary_finds_a_term_by_any_of_its_names(mei, query, first):
    assert mei.visit("glossary/", q=query).context["terms"][0][0].name["en"] == first
    assert len(mei.visit("glossary/").context["terms"]) == 170


def test_a_private_cloze_makes_cards_that_nobody_else_sees(mei, jun, instructor):
    mei.send("cards/mine/new/", front=r"<script> {{c1::$\frac{a}{b^{2}}$}} and {{c2::SECRET}}")
    assert mei.due()[0]["front"] == r"<script> **\[…\]** and SECRET"
    page = mei.visit("cards/browse/", topic="_mine")
    assert (len(fronts(page)), "<mfrac>" in page.text, "&lt;script&gt;" in page.text) == (2, 1, 1)
    for other in (jun, instructor):
        assert fronts(other.visit("cards/browse/", q="SECRET")) == []


def test_editing_keeps_the_schedule_and_deleting_keeps_the_log(mei, course):
    mei.send("cards/mine/new/", front="Old", back="Back")
    card, path = mei.due()[0], f"cards/mine/{course.own_notes.get().id}/"
    due = mei.rate(card, 4).json()["due"]
    mei.send(path, front="New", back="Back")
    assert (mei.card(card)["front"], mei.card(card)["due"]) == ("New", due)
    mei.send(path, delete="")
    assert (mei.rate(card, 3).status_code, Entry.objects.count()) == (404, 1)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"back": "b"}, "Write the front"),
        ({"front": "a"}, "Write the back"),
        ({"front": "{{c1::a"}, "no closing braces"),
        ({"front": "{{c1::a::{{c2::b}}}}"}, "cannot be in a hint"),
        ({"front": r"{{c1::$\oops$}}"}, "does not render"),
        ({"front": r"$\def\a{" + "x" * 200 + "}" + r"\a" * 200 + "$"}, "cannot define commands"),
        ({"front": "a" * 20_001, "back": "b"}, "at most 20000"),
        ({"front": "".join(f"{{{{c{n}::a}}}}" for n in range(1, 22))}, "up to 20 cards"),
        ({"front": "{{c1::a}}", "front_zh": "{{c2::a}}"}, "the same deletions"),
    ],
)
def test_a_bad_card_is_explained_and_stays_in_the_form(instructor, course, fields, message):
    page = instructor.send("deck/new/", **fields)
    assert message in page.text
    assert fields.items() <= page.context["form"].data.dict().items()
    assert not course.own_notes.exists()


def test_there_is_a_limit_to_ones_own_cards(mei, monkeypatch):
    monkeypatch.setattr(authoring, "MOST_NOTES", 1)
    assert mei.send("cards/mine/new/", front="a", back="b").status_code == 302
    assert "Delete one first" in mei.send("cards/mine/new/", front="c", back="d").text


def test_a_courses_card_reaches_students_who_have_begun_and_goes_into_a_copy(
    mei, instructor, course
):
    mei.due()
    instructor.send("deck/new/", front="Ours", back="b", front_zh="我們的")
    assert mei.due()[0]["front"] == "Ours"
    instructor.send("copy/", title="Next", starts_on="2031-01-01")
    copy = type(course).objects.get(title="Next")
    assert copy.own_notes.get().front == {"en": "Ours", "zh-hant": "我們的"}


def test_the_pictures_count_what_was_done(clock, mei):
    first, second, *_ = mei.due()
    mei.rate(first, 3)
    mei.rate(second, 1)
    clock.advance(minutes=10)
    mei.rate(first, 3)
    shown = mei.visit("cards/").context
    assert [count for _, count in shown["forecast"].bars[:4]] == [1, 0, 1, 0]
    assert shown["calendar"][-1][:2] == (clock.date(), 3)
    assert (shown["topics"][0].seen, shown["topics"][0].recall) == (2, 1)
    clock.advance(days=30)
    assert 0.4 < mei.visit("cards/").context["topics"][0].recall < 0.8


def test_staff_see_participation_and_the_most_forgotten_but_no_private_card(
    clock, mei, jun, assistant
):
    mei.send("cards/mine/new/", front="PRIVATE", back="b")
    cards = mei.due()[:3]
    for card in cards:
        mei.rate(card, 4)
    jun.rate(jun.due()[0], 4)
    clock.advance(days=9)
    for card, rating in zip(cards, (1, 1, 3), strict=True):
        mei.rate(card, rating)
    page = assistant.visit("deck/")
    [worst] = page.context["forgotten"]
    assert (worst.faces[0], worst.students, worst.seen_by) == (cards[1]["front"], 1, 2)
    assert [(s.name, s.days, s.reviews) for s in page.context["page"]] == [
        ("jun", 1, 1),
        ("mei", 2, 6),
    ]
    assert "PRIVATE" not in page.text


def test_points_are_for_days_and_never_for_ratings(clock, mei, jun, instructor, assign):
    mei.rate(mei.due()[0], 4)  # Before it opens.
    assignment = assign("review", kind="cards", opens=1, due=5, review_days=4)
    for day in range(1, 8):
        clock.advance(days=1)
        if day in (1, 2, 5, 6):
            for card in mei.due()[:3]:
                mei.rate(card, 4)
            jun.rate(jun.due()[-1], 1)
        if day == 3:  # An undone review makes no day.
            mei.rate(card := mei.due()[0], 3)
            fields = {"action": "undo", "revision": Card.objects.get(public_id=card["id"]).revision}
            mei.browser.post(f"/cards/{card['id']}/", fields)
            assert mei.marks() == [("not_due", None)]
            assert "Reviewed on 2 of 4 days" in mei.visit("grades/").text
    assert mei.marks() == jun.marks() == [("graded", "7.50")]
    assignment.extensions.create(enrollment=mei.enrollment, due_at=clock.now)
    assert (mei.marks(), jun.marks()) == ([("graded", "10.00")], [("graded", "7.50")])
    assert len(instructor.visit(mei.cell(assignment)).context["attempts"]) == 4


def test_an_assignment_asks_for_days_that_fit_in_it(instructor, assign):
    fields = {
        "title": "Cards",
        "category": assign().category_id,
        "opens_at": "2031-01-01T00:00",
        "due_at": "2031-01-07T23:59",
        "keep": "best",
        "credit": "all",
        "late_penalty": 0,
        "reveal": "closed",
        "cards:review": 5,
    }
    for days in ("", 8):
        assert "1 to 7 days" in instructor.send("assignments/new/", **fields, review_days=days).text
    assert instructor.send("assignments/new/", **fields, review_days=7).status_code == 302
