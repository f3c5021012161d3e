"""Banks and decks, through their pages and commands."""

import io
import json
import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command

from eigengrade.chapters.library import chapters
from eigengrade.formats.banks import read_bank
from tests.support.material import (
    ANKI_TEXT,
    CANVAS_KINDS,
    CANVAS_ZIP,
    CARDS_CSV,
    GIFT,
    MOODLE,
    MOODLE_KINDS,
    PNG,
    canvas_item,
    canvas_quiz,
)

FAULTY = GIFT + "\nNo key {~a ~b}"


def upload(person, path, data, encoding="utf-8-sig"):
    file = SimpleUploadedFile("a file.txt", data.encode() if isinstance(data, str) else data)
    return person.send(path, file=file, encoding=encoding)


def bring(person, path, data, **fields):
    return person.browser.post(upload(person, path, data).url, fields, follow=True)


@pytest.fixture
def run(course, tmp_path):
    def run(command, data, *flags):
        (path := tmp_path / "file").write_bytes(data.encode() if isinstance(data, str) else data)
        output = io.StringIO()
        call_command(
            command, course.id, path, "--json", *flags, stdout=output, stderr=io.StringIO()
        )
        return json.loads(output.getvalue())

    return run


def test_a_preview_changes_nothing_and_a_second_import_adds_nothing(instructor, course):
    preview = instructor.browser.get(upload(instructor, "bank/import/", FAULTY).url).text
    for words in ("8 to import, 0 already here, 1 left out", "line 27", "No answer earns", "<math"):
        assert words in preview
    assert not course.own_questions.exists()
    assert "Questions imported: 8" in bring(instructor, "bank/import/", GIFT).text
    again = GIFT.replace("\n", "\r\n") + "\nOne more {T}"
    assert "Questions imported: 1" in bring(instructor, "bank/import/", again).text
    assert course.own_questions.count() == 9
    assert not any(bytes(kept.data) for kept in instructor.enrollment.uploads.all())


def test_a_student_is_marked_by_the_files_weights(instructor, mei, course, assign):
    bring(instructor, "bank/import/", MOODLE, quizzes="on")
    quiz = course.own_quizzes.get(title="PCA/Scree")
    assert mei.start(quiz.key).refusal
    sitting = mei.start(quiz.key, assign(quiz.key, kind="quiz", closes=7))
    places = {q["prompt"][:5]: n for n, q in enumerate(sitting.started["questions"])}
    assert "It bends" not in sitting.page()
    sitting.choose(places["Where"], "At two")
    sitting.put(places["Is 1 "], {"value": "46"})
    assert sitting.put(places["Name "], {"value": "pca"}).status_code == 200
    sitting.finish()
    assert mei.marks()[0][1] == "6.36"  # 3.5 of 5.5


def test_an_image_is_shown_to_the_course_and_is_never_a_page(instructor, mei, outsider, course):
    preview = instructor.browser.get(upload(instructor, "bank/import/", CANVAS_ZIP).url).text
    assert '<img src="data:image/png;base64,' in preview
    bring(instructor, "bank/import/", CANVAS_ZIP)
    assert r"\lambda_1 is largest in plot</span>" in instructor.visit("bank/").text
    page = instructor.visit(f"bank/questions/{course.own_questions.earliest('pk').key}/").text
    [address] = re.findall(r'<img src="(/files/[^"]+)"', page)
    image = mei.browser.get(address)
    assert (image.content, image["Content-Type"]) == (PNG, "image/png")
    assert image["Content-Security-Policy"].startswith("sandbox")
    assert outsider.browser.get(address).status_code == 404


def test_saving_an_imported_question_unchanged_keeps_it(instructor, course, run):
    for data in (GIFT, MOODLE, CANVAS_ZIP, MOODLE_KINDS, CANVAS_KINDS):
        run("import_questions", data)
    for question in course.own_questions.all():
        path = f"bank/questions/{question.key}/edit/"
        form = instructor.visit(path).context["form"]
        fields = {f.html_name: f.value() for part in (form, *form.options) for f in part}
        sent = {name: value for name, value in fields.items() if value not in (None, False)}
        assert instructor.send(path, **sent).status_code == 302
        assert course.own_questions.get(pk=question.pk).body == question.body


def test_a_broken_file_names_its_line_and_changes_nothing(instructor, course, run):
    broken = "Sound {T}\n\nOpen {=a ~b\n\nSound too {F}"
    assert "line 3: This question has a {" in upload(instructor, "bank/import/", broken).text
    with pytest.raises(CommandError, match=r"line 3: .* Nothing changed"):
        run("import_questions", broken)
    assert "up to 20 MB" in upload(instructor, "bank/import/", b"x" * (20 * 2**20 + 1)).text
    assert not course.own_questions.exists()


def test_the_commands(course, run):
    report = run("import_questions", FAULTY.encode("cp950"), "--dry-run", "--encoding", "cp950")
    assert [item["kind"] for item in report["items"]][:3] == ["single", "multiple", "single"]
    assert report["skipped"][0] == {
        "where": "line 27",
        "reason": "No answer earns credit.",
    }
    assert not course.own_questions.exists()
    assert [run("import_questions", GIFT)["new"] for _ in range(2)] == [8, 0]
    assert [run("import_cards", CARDS_CSV)["new"] for _ in range(2)] == [2, 0]
    assert run("import_cards", CARDS_CSV)["items"][0]["front"] == "質心"


def test_an_export_comes_back_as_the_same_questions(instructor, course):
    for data in (GIFT, MOODLE):
        bring(instructor, "bank/import/", data)
    exported = instructor.send("bank/export/", quiz="", language="en", variants=1).content
    assert [*read_bank(exported).files.values()] == [PNG]
    assert "Questions imported: 0" in bring(instructor, "bank/import/", exported).text


@pytest.mark.parametrize("language", ["en", "zh-hant"])
def test_every_bundled_question_is_exported_with_its_variants(language, instructor):
    chapter, found = chapters()["unsupervised"], {}
    for topic in chapter.topics:
        sent = instructor.send("bank/export/", quiz=topic.key, language=language, variants=3)
        reading = read_bank(sent.content)
        assert reading.skipped == reading.warnings == []
        for item in reading.items:
            found.setdefault(item.title.partition(" ")[0], set()).add(repr(item))
    wanted = {key: 3 if question.draw else 1 for key, question in chapter.questions.items()}
    assert {key: len(variants) for key, variants in found.items()} == wanted


@pytest.mark.parametrize(
    ("path", "data"), [("bank/import/", "Is $k$ fixed? {T}"), ("deck/import/", "Clusters,$k$")]
)
def test_a_preview_offers_the_other_reading(path, data, instructor):
    address = upload(instructor, path, data).url
    page = instructor.browser.get(address).text
    assert "read as text, and not as math: $k$" in page
    assert "<math" not in page
    for ways, is_math in ((["dollars-as-math"], True), ([], False), (["dollars-as-math"], True)):
        page = instructor.browser.post(address, {"read_again": "", "ways": ways}, follow=True).text
        assert ("<math" in page, "were read as math" in page) == (is_math, is_math)
    assert "imported: 1" in instructor.browser.post(address, follow=True).text


def test_the_command_reads_the_other_way_too(run):
    report = run("import_questions", "Is $k$ fixed? {T}", "--read", "dollars-as-math")
    assert report["items"][0]["prompt"] == "Is $k$ fixed?"


def test_a_canvas_group_becomes_a_pool(instructor, course):
    rule = "<selection_number>2</selection_number><points_per_item>3</points_per_item>"
    first, *others = (canvas_item("essay", f"Discuss {n}") for n in range(4))
    ordering = f"<selection_ordering><selection>{rule}</selection></selection_ordering>"
    group = f'<section title="Some">{ordering}{"".join(others)}</section>'
    bring(instructor, "bank/import/", canvas_quiz(first, group), quizzes="on")
    pools = course.own_quizzes.get(title="Week 3").pools.all()
    assert [(len(pool.questions), pool.draw) for pool in pools] == [(1, None), (3, 2)]
    assert [q.body.get("points") for q in course.own_questions.all()] == [None, "3", "3", "3"]


def test_an_export_warns_of_weights_that_moodle_refuses_and_names_its_questions(instructor):
    bring(instructor, "bank/import/", "Which are *linear*? {~%33%a ~%34%b ~%35%c ~%-50%d}")
    asked = {"quiz": "", "language": "en", "variants": 1}
    page = instructor.send("bank/export/", **asked).text
    assert "weights of 33, 34, 35 percent" in page
    assert 'name="anyway"' in page
    [item] = read_bank(instructor.send("bank/export/", anyway="on", **asked).content).items
    assert item.title == "Which are *linear*?"


def test_a_students_cards_are_their_own_and_the_courses_are_for_all(instructor, mei, jun):
    assert "Cards imported: 2" in bring(mei, "cards/import/", CARDS_CSV).text
    bring(instructor, "deck/import/", ANKI_TEXT)
    fronts = {who: " ".join(card["front"] for card in who.every("cards/")) for who in (mei, jun)}
    assert ["Two  \nlines" in text for text in fronts.values()] == [True, False]
    assert all("Axes have length" in text for text in fronts.values())


def test_a_note_that_was_edited_in_anki_is_updated(course, run):
    run("import_cards", ANKI_TEXT)
    assert run("import_cards", ANKI_TEXT.replace("squared", "平方"))["new"] == 1
    assert course.own_notes.count() == 2
    assert course.own_notes.get(topic="kmeans").back["en"] == "**Spread**, 平方"
