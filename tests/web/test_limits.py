"""What a user sends has a bounded cost, through forms, imports and what is already stored."""

import csv
import io
import threading
from datetime import timedelta

import pytest
from django.utils import timezone

from eigengrade.courses.roster.tables import Unreadable, read_table
from eigengrade.formats.isolation import isolated
from eigengrade.imports import batches, cards, uploads
from eigengrade.imports.zipping import zipped
from flashcards.models import OwnNote
from tests.support.costly import TEXTS, workbook_with
from tests.support.forms import button
from tests.support.material import unzipped

from .test_importing import bring, upload

CARDS = "".join(f"Front {n},Back {n}\n" for n in range(600))


def finish_jobs():
    for thread in threading.enumerate():
        if thread.name == "import":
            thread.join()


def test_a_form_names_the_limit(mei, course):
    for text, words in TEXTS.values():
        assert words in mei.send("cards/mine/new/", front=text, back="a").text
    assert not course.own_notes.exists()


def test_an_import_leaves_the_card_out_and_names_the_limit(mei):
    names = ("braces", "roots", "doubling", "brackets")
    csv.writer(file := io.StringIO()).writerows([TEXTS[name][0], "a"] for name in names)
    address = upload(mei, "cards/import/", f"a,b\n{file.getvalue()}").url
    asked = button(mei.browser.get(address), "Read again").filled(ways="dollars-as-math")
    asked.send(mei.browser)
    preview = mei.browser.get(address).text
    assert "1 to import, 0 already here, 4 left out" in preview
    assert all(TEXTS[name][1] in preview for name in names)


def test_what_was_stored_before_the_limits_is_shown_as_typed(mei, course):
    for text, _words in TEXTS.values():
        front, back = (dict.fromkeys(["en", "zh-hant"], side) for side in (f"{text}\n<b>", "Sound"))
        OwnNote.objects.create(course=course, owner=mei.enrollment, front=front, back=back)
    page = mei.visit("cards/browse/?topic=_mine").text
    assert page.count('class="as-typed"') >= len(TEXTS)
    assert "<p>Sound</p>" in page
    assert "<b>" not in page
    assert mei.visit("cards.apkg").content.startswith(b"PK")


def test_a_large_file_names_its_limit(instructor):
    for path, data, words in [
        ("cards/import/", "," * 19_000_000, "2,000,000 separators"),
        ("bank/import/", "<quiz>" + "<a/>" * 3_750_000 + "</quiz>", "1,000,000 elements"),
        ("gradebook/return/", "ID number,Email" + "," * 19_000_000, "1,000 columns"),
    ]:
        assert words in upload(instructor, path, data).text
    assert not instructor.enrollment.uploads.exists()


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: workbook_with("<c/>" * 12_000_000), "too many cells"),
        (lambda: workbook_with('</row><row r="999999999">'), "too many cells"),
        (lambda: workbook_with(" " * 51 * 2**20), "may unpack to 50 MB"),
        (lambda: b"id,name" + b"," * 10_000_000, "too many cells"),
    ],
    ids=["empty cells", "a far row", "unpacked", "commas"],
)
def test_a_roster_names_its_limit(make, words):
    with pytest.raises(Unreadable, match=words):
        read_table(make(), "utf-8")


def test_a_preview_lists_the_first_remarks_and_counts_the_rest(instructor):
    for path, data in [
        ("deck/import/", ",a\n" * 600),
        ("gradebook/return/", "Email\n" + "a\n" * 600),
    ]:
        preview = instructor.browser.get(upload(instructor, path, data).url).text
        assert "These are the first 500 of 600." in preview
        assert preview.count("badge bad") == 500


def test_a_file_is_read_once(mei, course, monkeypatch):
    readings = []
    monkeypatch.setattr(uploads, "isolated", lambda *args: readings.append(1) or isolated(*args))
    address = upload(mei, "cards/import/", CARDS).url
    assert "Front 19<" in mei.browser.get(address).text
    assert "Front 599<" in mei.browser.get(address, {"page": 30}).text
    for _ in range(2):
        assert "Cards imported: 600" in mei.browser.post(address, follow=True).text
    assert (len(readings), course.own_notes.count()) == (1, 600)


def test_a_long_import_shows_its_progress(mei, course, settings, monkeypatch):
    address = upload(mei, "cards/import/", CARDS).url
    paused, resumed = threading.Semaphore(0), threading.Semaphore(0)

    def in_batches(items, report=None):
        def pause(done):
            report(done)
            paused.release()
            resumed.acquire(timeout=60)

        return batches.in_batches(items, pause)

    monkeypatch.setattr(cards, "in_batches", in_batches)
    settings.IMPORT_WAIT_SECONDS = 2
    assert mei.browser.post(address).url == address
    assert paused.acquire(timeout=60)
    assert "Importing: 250 of 600" in mei.browser.post(address, follow=True).text
    assert course.own_notes.count() == 250  # Committed, so no lock is held meanwhile.
    resumed.release(2)
    finish_jobs()
    assert "Cards imported: 600" in mei.browser.get(address, follow=True).text


def test_a_job_that_ended_with_its_process_says_so(mei):
    kept = mei.enrollment.uploads.create(kind="private-cards", data=b"a,b")
    assert "Reading the file" in mei.visit(f"cards/import/{kept.pk}/").text
    mei.enrollment.uploads.update(changed_at=timezone.now() - timedelta(hours=1))
    assert "was interrupted" in mei.visit(f"cards/import/{kept.pk}/").text


def test_a_refusal_comes_before_the_first_batch(mei, instructor, course, monkeypatch):
    monkeypatch.setattr("flashcards.authoring.MOST_NOTES", 599)
    assert "There is room for 599" in bring(mei, "cards/import/", CARDS).text
    bank = "".join(f"Q{n} {{T}}\n\n" for n in range(501))
    assert "up to 500 questions" in bring(instructor, "bank/import/", bank, quizzes="on").text
    assert course.own_notes.count() == course.own_questions.count() == 0


def test_an_archive_is_sent_before_its_last_member_is_made():
    members = iter([(f"林/{n}.py", str(n)) for n in range(3000)] + [("index", [b"a", b"b"])])
    chunks = zipped(members)
    first = next(chunks)
    assert members.__length_hint__() > 1000
    files = unzipped(first + b"".join(chunks))
    assert (len(files), files["林/2999.py"], files["index"]) == (3001, b"2999", b"ab")


def test_an_address_with_a_null_character_is_not_found(mei, django_assert_max_num_queries):
    with django_assert_max_num_queries(20) as made:
        assert mei.browser.get("/files/a%00b").status_code == 404
    assert not any("transfers_file" in query["sql"] for query in made)
