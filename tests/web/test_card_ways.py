"""The preview of cards offers the other reading, and Anki gets back what it gave."""

import re

from anki.collection import ExportAnkiPackageOptions

from .test_anki import anki, carry, faces  # noqa: F401
from .test_importing import bring, run, upload  # noqa: F401

COMMAS = "Zeta,fast, simple\nEta,a rotation\n"


def test_the_file_is_read_again_and_imported_as_previewed(mei, course):
    address = upload(mei, "cards/import/", COMMAS).url
    assert "<p>fast, simple</p>" in mei.browser.get(address).text
    for way in ("columns", "back", "no such way", "columns"):
        page = mei.browser.post(address, {"read_again": "", "extra": way}, follow=True).text
        assert ("<p>simple</p>" in page) == (way == "columns")
    assert not course.own_notes.exists()
    mei.browser.post(address)
    assert course.own_notes.first().back["en"] == "fast\n\nsimple"


def test_the_command_takes_the_way(run):  # noqa: F811
    assert run("import_cards", COMMAS, "--extra=columns")["items"][0]["back"] == "fast\n\nsimple"


def test_nested_and_shared_deletions_make_their_cards_in_anki(anki, carry, mei):  # noqa: F811
    bring(mei, "cards/import/", "Zeta {{c1::a {{c2::b}}}} {{c2,3::c}}\t\n")
    carry(mei)
    fronts = [re.sub(r"<[^>]*>|\s", "", face) for face in faces(anki, "Zeta*{{c1*a*b")[::2]]
    assert fronts == ["Zeta[...]c", "Zetaa[...][...]", "Zetaab[...]"]


def test_a_sound_goes_back_as_a_sound(anki, carry, mei, tmp_path):  # noqa: F811
    note = anki.new_note(anki.models.by_name("Basic"))
    note.fields = ["Zetasound", f"[sound:{anki.media.write_data('a.mp3', b'ID3 sample')}]"]
    anki.add_note(note, 1)
    path, options = tmp_path / "a.apkg", ExportAnkiPackageOptions(with_media=True)
    anki.export_anki_package(out_path=str(path), options=options, limit=None)
    anki.remove_notes([note.id])
    bring(mei, "cards/import/", path.read_bytes())
    carry(mei)
    [sound] = anki.get_card(anki.find_cards("Zetasound")[0]).answer_av_tags()
    assert anki.media.have(sound.filename)
