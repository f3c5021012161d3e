import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eigengrade.chapters import cloze
from eigengrade.chapters.cards import faces
from eigengrade.chapters.files import ContentError
from eigengrade.chapters.library import BUNDLED, chapters
from eigengrade.chapters.loading import load_chapter


def test_the_chapter_has_every_term_and_a_card_for_each_misconception():
    chapter = chapters()["unsupervised"]
    notes = chapter.notes.values()
    assert sum(bool(note.term) for note in notes) == 170
    assert sum(len(note.numbers) for note in notes) >= 300
    assert {key for note in notes for key in note.misconceptions} == set(chapter.misconceptions)
    for language in ("en", "zh-hant"):
        assert len({note.front[language] for note in notes}) == len(notes)


@pytest.mark.parametrize(
    ("text", "front", "back"),
    [
        ("A {{c1::b}} {{c2::c}}", r"A **\[…\]** c", "A **b** c"),
        ("{{c1::b::a hint}}", r"**\[a hint\]**", "**b**"),
        (r"{{c1::$\frac{a}{\sqrt{b}}$}}!", r"**\[…\]**!", r"$\frac{a}{\sqrt{b}}$!"),
        (r"$x = {{c1::a^{b}}}$", r"$x = {[\,?\,]}$", r"$x = {\underline{a^{b}}}$"),
        ("{{c1::y}} $x^{{c2::10}}$", r"**\[…\]** $x^{10}$", "**y** $x^{10}$"),
        ("$5 or {{C1::so}} $6", r"$5 or **\[…\]** $6", "$5 or **so** $6"),
    ],
)
def test_a_cloze_hides_its_own_number(text, front, back):
    assert faces(text, "", 1) == (front, back)


@given(st.lists(st.sampled_from(["{{c1::", "{{c2::", "}}", "{", "}", "::", "$", "\\", "x", " "])))
def test_any_cloze_is_read_or_refused_by_name(pieces):
    text = "".join(pieces)
    try:
        numbers = cloze.numbers(text)
    except cloze.BadCloze as fault:
        numbers = {"unclosed": [], "nested": [], "empty": []}[str(fault)]
    for number in numbers:
        assert f"{{{{c{number}::" not in cloze.asking(text, number)


@pytest.mark.parametrize(
    ("card", "fault"),
    [
        ("cloze = {en = '{{c1::a}}', zh-hant = '{{c2::a}}'}", "differ in their deletions"),
        ("cloze = {en = '{{c1::a', zh-hant = '{{c1::a}}'}", "a deletion that is unclosed"),
        ("cloze = {en = 'a', zh-hant = 'a'}", "must have {{c1::a deletion}}"),
        ("cloze = {en = '{{c1::$\\oops$}}', zh-hant = '{{c1::$\\oops$}}'}", "does not render"),
        ("front = {en = 'a', zh-hant = 'a'}", "cards.x.back.en is missing"),
        (
            "cloze = {en = '{{c1::a}}', zh-hant = '{{c1::a}}'}\nmisconceptions = ['no']",
            "links to no",
        ),
    ],
)
def test_a_fault_in_a_card_is_named(tmp_path, card, fault):
    (tmp_path / "kmeans").mkdir()
    shutil.copy(BUNDLED / "unsupervised/kmeans/topic.toml", tmp_path / "kmeans")
    manifest = "format = 1\nkey = 'c'\ntopics = ['kmeans']\ntitle = {en = 'C', zh-hant = 'C'}"
    (tmp_path / "chapter.toml").write_text(manifest)
    (tmp_path / "kmeans/cards.toml").write_text(f"[cards.x]\n{card}")
    with pytest.raises(ContentError) as raised:
        load_chapter(tmp_path)
    assert fault in str(raised.value)
