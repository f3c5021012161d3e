"""A second import, one that is taken back or cut off, and pages that are opened afterwards."""

import threading
from datetime import timedelta

import pytest
from django.core.management import call_command
from django.utils import timezone

from eigengrade.formats import apkg
from eigengrade.formats.records import Card
from eigengrade.imports import batches, cards, exports, questions
from eigengrade.imports.uploads import resume_uploads
from flashcards.models import OwnNote
from tests.support.material import CARDS_CSV, GIFT, MOODLE, MOODLE_GRADES

from .test_importing import bring, upload
from .test_limits import finish_jobs

ROSTER = "student id,name\n1,Ann\n"


def package(**backs):
    return apkg.write("Deck", [Card(front, back, front) for front, back in backs.items()], 0)


def sheet(**backs):
    return "".join(f"{front},{back}\n" for front, back in backs.items())


def backs(course):
    live = course.own_notes.filter(is_deleted=False)
    return {note.front["en"]: (note.back["en"], note.back["zh-hant"]) for note in live}


def edit(instructor, front, **fields):
    note = instructor.course.own_notes.get(front__en=front)
    assert instructor.send(f"deck/{note.pk}/", front=front, **fields).status_code == 302


def preview(person, data, path="deck/import/"):
    return person.browser.get(upload(person, path, data).url).text


@pytest.mark.parametrize("file", [package, sheet])
def test_the_same_file_undoes_nothing_that_was_done_here(file, instructor, course):
    bring(instructor, "deck/import/", data := file(a="1", b="2", c="3"))
    edit(instructor, "a", back="edited")
    edit(instructor, "b", back="2", back_zh="二")
    edit(instructor, "c", delete="")
    page = preview(instructor, data)
    assert "0 to import, 2 already here" in page
    assert "deleted here: 1" in page
    bring(instructor, "deck/import/", data)
    assert backs(course) == (kept := {"a": ("edited", "edited"), "b": ("2", "二")})
    bring(instructor, "deck/import/", data, restore="on")
    assert backs(course) == kept | {"c": ("3", "3")}


def test_a_change_in_the_file_keeps_a_translation_and_a_conflict_shows_both(instructor, course):
    bring(instructor, "deck/import/", package(a="1", b="2"))
    edit(instructor, "a", back="ours")
    edit(instructor, "b", back="2", back_zh="二")
    page = preview(instructor, changed := package(a="theirs", b="two"))
    assert all(words in page for words in ("1 to import", "translations: 1", "ours", "theirs"))
    bring(instructor, "deck/import/", changed)
    assert backs(course) == {"a": ("ours", "ours"), "b": ("two", "二")}
    bring(instructor, "deck/import/", changed, overwrite="on")
    assert backs(course) == {"a": ("theirs", "theirs"), "b": ("two", "二")}


def test_an_older_download_does_not_undo_a_later_edit(instructor, course):
    instructor.send("deck/new/", front="a", back="old")
    older = instructor.visit("cards.apkg").getvalue()
    edit(instructor, "a", back="new")
    instructor.visit("cards.apkg")
    assert "Cards imported: 0" in bring(instructor, "deck/import/", older).text
    assert backs(course) == {"a": ("new", "new")}


def test_a_note_with_no_record_of_its_import_is_not_overwritten_unasked(course, tmp_path, capsys):
    (path := tmp_path / "deck").write_bytes(package(a="1"))
    call_command("import_cards", course.id, path)
    cards.NoteLink.objects.all().delete()
    path.write_bytes(package(a="2"))
    call_command("import_cards", course.id, path)
    assert (backs(course), "--overwrite" in capsys.readouterr().err) == ({"a": ("1", "1")}, True)
    call_command("import_cards", course.id, path, "--overwrite")
    assert backs(course) == {"a": ("2", "2")}


def test_an_import_is_removed_in_one_step_and_can_be_brought_back(clock, mei, jun, course):
    mei.send("cards/mine/new/", front="By hand", back="Back")
    bring(mei, "cards/import/", data := sheet(a="1", b="2", c="3"))
    mei.send(f"cards/mine/{course.own_notes.get(front__en='c').pk}/", delete="")
    [card] = [card for card in mei.due() if card["front"] == "a"]
    mei.rate(card, 4)
    [source] = mei.visit("cards/import/").context["earlier"]
    path, before = f"cards/import/earlier/{source.pk}/", (backs(course), mei.card(card))
    assert jun.send(path).status_code == 404
    for _ in range(2):
        mei.send(path)
    assert (set(backs(course)), card in mei.every("cards/")) == ({"By hand"}, False)
    assert "2 to import" in preview(mei, data, "cards/import/")
    mei.send(path, restore="")
    assert (backs(course), mei.card(card)) == before


@pytest.fixture
def cut_off(monkeypatch):
    """The next import ends after its first item, as if with its process."""

    def cut_off(module):
        def in_batches(items, report=None):
            monkeypatch.setattr(module, "in_batches", batches.in_batches)
            yield items[:1]
            raise SystemExit

        monkeypatch.setattr(module, "in_batches", in_batches)
        monkeypatch.setattr(threading, "excepthook", lambda args: None)

    return cut_off


def quizzes_of(course):
    return [(quiz.title, quiz.pools.get().questions) for quiz in course.own_quizzes.all()]


@pytest.mark.parametrize("is_sent_again", [False, True])
def test_a_bank_that_was_cut_off_ends_as_a_whole_one(is_sent_again, instructor, outsider, cut_off):
    bring(outsider, "bank/import/", MOODLE, quizzes="on")
    cut_off(questions)
    page = bring(instructor, "bank/import/", MOODLE, quizzes="on").request["PATH_INFO"]
    resume_uploads(timezone.now())
    finish_jobs()
    assert instructor.course.own_questions.count() == 1
    if is_sent_again:
        bring(instructor, "bank/import/", MOODLE, quizzes="on")
    resume_uploads(timezone.now() + timedelta(minutes=2))
    finish_jobs()
    assert quizzes_of(instructor.course) == quizzes_of(outsider.course) != []
    assert "Questions imported: 4" in instructor.browser.get(page, follow=True).text


def test_a_deck_that_was_cut_off_is_finished_as_one_import(mei, cut_off):
    cut_off(cards)
    bring(mei, "cards/import/", sheet(a="1", b="2", c="3"))
    resume_uploads(timezone.now() + timedelta(minutes=2))
    finish_jobs()
    assert [source.live for source in mei.visit("cards/import/").context["earlier"]] == [3]
    assert [note.front["en"] for note in OwnNote.objects.all()] == ["a", "b", "c"]


@pytest.mark.parametrize(
    ("path", "data", "result"),
    [
        ("bank/import/", GIFT, "Questions imported: 8"),
        ("deck/import/", CARDS_CSV, "Cards imported: 2"),
        ("people/import/", ROSTER, "The roster is imported"),
    ],
    ids=["bank", "deck", "roster"],
)
def test_going_back_shows_what_came_of_a_file(path, data, result, instructor):
    replaced, imported = (upload(instructor, path, data).url for _ in range(2))
    instructor.browser.post(imported, follow=True)
    upload(instructor, "gradebook/return/", MOODLE_GRADES)
    for ask in (instructor.browser.get, instructor.browser.post):
        assert result in ask(imported, follow=True).text
        assert "no longer kept" in ask(replaced, follow=True).text


def test_a_long_export_has_a_page_and_is_written_once(mei, jun, settings, monkeypatch):
    may_end, written = threading.Event(), []

    def slowly(*arguments):
        written.append(may_end.wait(60))
        return cards.export_cards(*arguments)

    monkeypatch.setattr(exports, "export_cards", slowly)
    settings.IMPORT_WAIT_SECONDS = 0
    [page] = {mei.visit("cards.apkg").url for _ in range(2)}
    assert "Writing the file" in mei.browser.get(page).text
    may_end.set()
    finish_jobs()
    assert 'href="?download"' in mei.browser.get(page).text
    assert mei.browser.get(f"{page}?download").content.startswith(b"PK")
    assert (jun.browser.get(f"{page}?download").status_code, written) == (404, [True])


@pytest.mark.parametrize(
    ("limit", "words"),
    [
        ("eigengrade.formats.moodle_writer.MOST_WRITTEN", "40 MB"),
        ("eigengrade.imports.questions._MOST_SECONDS", "fewer"),
    ],
)
def test_an_export_names_its_limit(limit, words, instructor, monkeypatch):
    monkeypatch.setattr(limit, -1)
    assert words in instructor.send("bank/export/", quiz="kmeans", language="en", variants=1).text
