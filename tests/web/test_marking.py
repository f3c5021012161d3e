"""Drawn and written steps, essays and files go to one queue, and count once they are released."""

import io
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from eigengrade.accounts.models import AuditEntry
from eigengrade.courses.models import Course
from eigengrade.marking.models import HandMark, RubricLine
from tests.support.forms import presses
from tests.support.labs import heights
from tests.support.questions import question_form

from .conftest import Person

PENDING = [("pending", None)]
RIGHT, UNIT_FREE, MISSING = range(3)  # The lines of the paragraph's rubric.


@pytest.fixture
def homework(lab, assign):
    return assign(lab, kind="lab", late_penalty=50)


@pytest.fixture
def report(instructor, course, assign):
    instructor.send("hand-ins/new/", title="Report", instructions="Explain $x$.")
    return assign(course.file_requests.get().key, kind="file", max_attempts=2)


def hand_in(who, assignment, data=b"%PDF-1.7 sample", name="report.pdf"):
    file, key = SimpleUploadedFile(name, data), assignment.items.get().key
    return who.send(f"hand-ins/{key}/", file=file, assignment=assignment.pk)


def own_marks(who, assignment):
    return who.visit(f"{who.cell(assignment)}marks/").text


def undo(who):
    entry = AuditEntry.objects.filter(undo__isnull=False).first()
    assert who.send(f"log/{entry.pk}/undo/").status_code == 302


def test_marks_comments_and_misconceptions_come_together_on_release(
    mei, instructor, assistant, homework
):
    mei.submit(heights(), "heights", homework)
    assert mei.marks() == [("graded", "5.00")]  # Nothing is there to mark.
    mei.submit(heights("Units never matter."), "heights", homework)
    page = assistant.take(homework, "meaning")
    assert "Units never matter." in assistant.browser.get(page).text
    assistant.mark(page, UNIT_FREE, comment="See <b>scaling</b>")
    assert (mei.marks(), mei.misconceptions()) == (PENDING, [])
    assert "scaling" not in own_marks(mei, homework)
    assert "pending" in instructor.fetch("gradebook.csv").text
    assert assistant.release(homework).status_code == 403

    instructor.release(homework)
    assert (mei.marks(), mei.misconceptions()) == ([("graded", "6.00")], ["pca-unit-free"])
    assert "See &lt;b&gt;scaling" in own_marks(mei, homework)
    assert "PCA gives the same answer in any units" in instructor.visit("insight/").text
    assert "assumed" in mei.visit("cards/review/").text
    undo(instructor)
    assert (mei.marks(), mei.misconceptions()) == (PENDING, [])


def test_changing_a_line_changes_every_mark_that_has_it(mei, jun, instructor, homework):
    for who in (mei, jun):
        who.submit(heights(f"By {who.user}"), "heights", homework)
    instructor.mark(instructor.mark(instructor.take(homework, "meaning"), UNIT_FREE), UNIT_FREE)
    instructor.release(homework)
    line = RubricLine.objects.get(misconception="pca-unit-free")
    page = f"marking/rubrics/{line.rubric_id}/lines/{line.pk}/"
    instructor.send(page, text="Half right", costs="0.5", misconception="always-standardize")
    for who in (mei, jun):
        assert (who.marks(), who.misconceptions()) == ([("graded", "7.50")], ["always-standardize"])
    instructor.send(page, delete="")
    assert (mei.marks(), mei.misconceptions()) == ([("graded", "8.00")], [])
    undo(instructor)
    assert (jun.marks(), jun.misconceptions()) == ([("graded", "7.50")], ["always-standardize"])


def test_an_unchanged_answer_keeps_its_mark_and_a_changed_one_waits(mei, instructor, homework):
    mei.submit(heights("First", is_right=False), "heights", homework)
    instructor.mark(instructor.take(homework, "meaning"), UNIT_FREE)
    instructor.release(homework)
    mei.submit(heights("First"), "heights", homework)
    assert mei.marks() == [("graded", "6.00")]
    for text in ("Second", "Third"):
        mei.submit(heights(text), "heights", homework)
    assert (mei.marks(), mei.fetch("grades/").json()["provisional"]) == ([("graded", "6.00")], True)
    page = instructor.take(homework, "meaning")
    assert "Third" in instructor.browser.get(page).text
    assert instructor.mark(page, RIGHT).endswith("/marking/")  # The second is never asked for.
    assert (mei.marks(), mei.misconceptions()) == ([("graded", "8.00")], [])


def test_a_late_rewrite_does_not_cost_the_answer_that_was_on_time(clock, mei, instructor, homework):
    mei.submit(heights("On time"), "heights", homework)
    clock.advance(days=7, hours=1)
    mei.submit(heights("Late"), "heights", homework)
    instructor.mark(instructor.mark(instructor.take(homework, "meaning"), RIGHT), RIGHT)
    instructor.release(homework)
    assert mei.marks() == [("graded", "8.00")]


def test_two_markers_never_get_one_answer(clock, mei, jun, instructor, assistant, report):
    third = Person("third", mei.course, "assistant")
    hand_in(mei, report), hand_in(jun, report)
    mine, theirs = instructor.take(report, "file"), assistant.take(report, "file")
    assert instructor.take(report, "file") == mine != theirs
    assert third.take(report, "file").endswith("/marking/")
    assert "is marking this answer now" in third.mark(mine, 0)
    instructor.mark(mine, 0)
    clock.advance(minutes=31)  # The assistant has left, with the page open.
    [stale] = (p for p in presses(assistant.browser.get(theirs)) if p.label == "Save and go on")
    assert third.take(report, "file") == theirs
    third.mark(theirs, 1)
    refused = stale.filled(adjustment="-1").send(assistant.browser)
    assert "changed elsewhere" in refused.text
    assert sorted(mark.points for mark in HandMark.objects.all()) == [0, 10]


def test_a_skipped_answer_comes_last_and_none_passes_unticked(mei, jun, instructor, report):
    hand_in(mei, report), hand_in(jun, report)
    first = instructor.take(report, "file")
    assert "Tick at least one line" in instructor.mark(first)
    second = instructor.mark(first, skip="")
    assert instructor.mark(second, new_line="No axis labels", new_costs="1.5") == first != second
    instructor.mark(first, 2, adjustment="-0.25")
    instructor.release(report)
    assert sorted(mei.marks() + jun.marks()) == [("graded", "8.25"), ("graded", "8.50")]


def test_names_can_be_hidden(mei, instructor, report):
    hand_in(mei, report, name="mei.pdf")
    page, rubric = (
        instructor.take(report, "file"),
        f"marking/{report.items.get().pk}/questions/file/",
    )
    assert "id-mei" in instructor.browser.get(page).text
    instructor.release(report, "hide")
    instructor.mark(page, 0)
    shown = instructor.browser.get(page).text + instructor.visit(rubric).text
    assert not any(str(clue) in shown for clue in ("id-mei", "mei.pdf", mei.enrollment.public_id))


def test_a_file_is_told_by_its_content_and_the_same_one_uses_no_attempt(mei, jun, report):
    assert "not a PDF" in hand_in(mei, report, b"<script>", "a.pdf").text
    for data in (b"%PDF-1", b"%PDF-1", b"\x89PNG\r\n"):
        assert hand_in(mei, report, data, "a.html").status_code == 302
    assert "used all your attempts" in hand_in(mei, report, b"%PDF-3").text
    address = (
        f"/attachments/{mei.enrollment.attachments.get(size=6, media_type='image/png').pk}/file/"
    )
    assert mei.browser.get(address)["Content-Type"] == "image/png"
    assert jun.browser.get(address).status_code == 404
    archive = zipfile.ZipFile(io.BytesIO(b"".join(mei.visit("my-work.zip").streaming_content)))
    assert sum(name.startswith("attachments/") for name in archive.namelist()) == 2


def test_a_file_request_is_hidden_until_it_opens(clock, mei, instructor, course, assign):
    instructor.send("hand-ins/new/", title="Secret report")
    coming = assign(key := course.file_requests.get().key, kind="file", opens=1)
    assert mei.visit(f"hand-ins/{key}/").status_code == hand_in(mei, coming).status_code == 404
    assert "Secret" not in mei.visit().text + mei.visit("grades/").text + own_marks(mei, coming)


def test_an_essay_waits_for_its_mark_and_a_blank_one_does_not(mei, jun, instructor, course, assign):
    instructor.send("bank/new-question/single/", **question_form("single"))
    instructor.send(
        "bank/new-question/essay/", prompt="Why scale?", points="3", always="A model answer"
    )
    page = instructor.send("bank/new-quiz/", title="Quiz", is_for_practice="on").url
    instructor.browser.post(page, {"questions": [q.key for q in course.own_questions.all()]})
    quiz, essay = course.own_quizzes.get().key, course.own_questions.last().key

    practice = mei.start(quiz)
    practice.choose(0, "center")
    assert practice.put(1, {"value": "Try"}).json()["feedback"]["explanation"] == "A model answer"
    assert practice.finish()["score"] == 1

    graded = assign(quiz, kind="quiz", closes=7)
    sittings = [who.start(quiz, graded) for who in (mei, jun)]
    for sitting in sittings:
        sitting.choose(0, "center")
    assert sittings[0].put(1, {"value": "字" * 10_001}).status_code == 400
    sittings[0].put(1, {"value": "因為單位\n不同"})
    assert [sitting.finish()["score"] for sitting in sittings] == [None, 0.25]
    assert (mei.marks(), jun.marks()) == (PENDING, [("graded", "2.50")])
    assert "Pending" in sittings[0].page()
    assert instructor.mark(instructor.take(graded, essay), 0, adjustment="-1").endswith("/marking/")
    instructor.release(graded)
    assert (sittings[0].read()["score"], mei.marks()) == (0.75, [("graded", "7.50")])
    assert instructor.visit(f"bank/quizzes/{quiz}/analysis/").context["mean"] == 100
    assert "Marks changed" not in instructor.visit(f"bank/questions/{essay}/correct/").text


def test_rubrics_go_to_next_term_and_come_back_with_a_deleted_assignment(instructor, report):
    instructor.visit(f"marking/{report.items.get().pk}/questions/file/")
    instructor.release(report)
    instructor.send(f"assignments/{report.pk}/delete/")
    undo(instructor)
    instructor.send("copy/", title="Next", starts_on="2030-01-01")
    item = Course.objects.get(title="Next").assignments.get().items.get()
    assert (item.rubrics.get().lines.count(), item.are_marks_released) == (2, False)


def test_two_entries_with_the_same_file_can_be_merged(mei, jun, instructor, report):
    hand_in(mei, report), hand_in(jun, report)
    instructor.mark(instructor.mark(instructor.take(report, "file"), 0), 0)
    instructor.release(report)
    instructor.send(f"people/{jun.enrollment.public_id}/merge/?into={mei.enrollment.public_id}")
    assert (mei.marks(), HandMark.objects.count()) == ([("graded", "10.00")], 1)
