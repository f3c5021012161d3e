"""What we write, we read back as it was."""

import csv
import io
import re
from decimal import Decimal
from fractions import Fraction
from html import escape, unescape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eigengrade.chapters.markup import render
from eigengrade.formats import apkg, moodle_writer, sheets
from eigengrade.formats.answers import around, plain
from eigengrade.formats.banks import read_bank
from eigengrade.formats.decks import read_deck
from eigengrade.formats.entries import Entry
from eigengrade.formats.formulas import JOINER
from eigengrade.formats.records import Answer, Card, Question

MARKS = st.text(r"ab1 置中，*_`#<>&[]()!|~=:{}%+-.'" + '"', min_size=1, max_size=12)
WORDS = MARKS.map(lambda text: " ".join(text.split())).filter(bool)
PIECES = WORDS.map(escape) | st.sampled_from(
    [r"\(\frac{a}{b^{2}}\)", r"\(x < y\)", r"\[\nu \neq 0\]", "<b>so</b>", "<code>a*b</code>"]
)
PROSE = st.lists(PIECES, min_size=1, max_size=3).map(lambda p: Entry().prose(" ".join(p), "html"))
WEIGHTS = st.sampled_from([Fraction(n, 12) for n in range(-12, 13)])
NUMBERS = st.decimals(-(10**6), 10**6, places=6)


@st.composite
def questions(draw):
    kind = draw(st.sampled_from(["single", "multiple", "numeric", "text"]))

    def answer(weight):
        why = draw(st.just("") | PROSE)
        if kind == "numeric":
            value = draw(NUMBERS)
            return Answer(plain(value), weight, why, around(value, draw(NUMBERS)))
        return Answer(draw(WORDS if kind == "text" else PROSE), weight, why)

    return Question(
        kind,
        draw(PROSE),
        [*map(answer, [Fraction(1), *draw(st.lists(WEIGHTS, min_size=1, max_size=3))])],
        title=draw(WORDS),
        category=draw(st.sampled_from(["", "PCA", "PCA/第一週"])),
        points=Decimal(draw(st.integers(0, 40))) / 4,
        remarks=draw(st.dictionaries(st.sampled_from(["always", "wrong"]), PROSE)),
        keeps_order=kind in ("single", "multiple") and draw(st.booleans()),
        minds_case=kind == "text" and draw(st.booleans()),
    )


def visible(markdown):
    return unescape(re.sub("<[^>]*>", "", render(markdown))).replace(JOINER, "").strip()


@given(st.lists(questions(), min_size=1, max_size=3))
def test_moodle_xml(bank):
    assert read_bank(moodle_writer.write(bank, bytes)).items == bank


@given(st.lists(st.tuples(PROSE.filter(lambda text: "{{" not in text), PROSE), min_size=1))
def test_an_anki_package(sides):
    cards = [Card(front, back, f"id{n}", ("a", "主題")) for n, (front, back) in enumerate(sides)]
    assert read_deck(apkg.write("Deck", cards, 1e9)).items == cards


@pytest.mark.parametrize("marks", ["---", "___", "* so", "so _"])
def test_marks_beside_a_display_stay_text(marks):
    markdown = Entry().prose(rf"\[x\] {marks} \[y\]", "html")
    assert f"<p>{marks}</p>" in render(markdown)


@given(WORDS, WORDS, WORDS)
def test_any_text_escaped_for_gift_shows_as_it_was_typed(prompt, right, why):
    typed = (re.sub(r"[~=#{}:]", r"\\\g<0>", text) for text in (prompt, right, why))
    gift = "[plain]{} {{=[plain]{}#[plain]{} ~other}}".format(*typed)
    [question] = read_bank(gift.encode()).items
    shown = [question.prompt, question.answers[0].text, question.answers[0].feedback]
    assert [*map(visible, shown)] == [prompt, right, why]


@given(
    st.lists(st.lists(st.text('a1,;"\n', min_size=1).map("x".__add__), min_size=1), min_size=1),
    st.sampled_from(",;\t"),
    st.sampled_from([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]),
    st.data(),
)
def test_filling_a_cell_changes_that_cell_alone(table, separator, quoting, data):
    csv.writer(stream := io.StringIO(), delimiter=separator, quoting=quoting).writerows(table)
    rows = list(sheets.rows_of(text := stream.getvalue(), separator))
    assert [row.cells for row in rows] == table
    at, column = data.draw(st.integers(0, len(table) - 1)), data.draw(st.integers(0, 5))
    table[at] += [""] * (column + 1 - len(table[at]))
    table[at][column] = "7,5"
    filled = sheets.filled(text, separator, [(rows[at], {column: "7,5"})])
    assert [*csv.reader(io.StringIO(filled, newline=""), delimiter=separator)] == table
