"""Cards from text, as Anki, spreadsheets and people write it."""

import pytest

from eigengrade.formats.decks import read_deck
from eigengrade.formats.records import Card
from tests.support.material import ANKI_TEXT, CARDS_CSV

CLEAN = [Card("質心", "The mean, of a cluster"), Card("Two  \nlines", r"\$x^2\$")]


def test_ankis_text_export():
    assert read_deck(ANKI_TEXT.encode()).items == [
        Card(r"變異數 $\sigma^2$", "**Spread**, squared", "g1", ("kmeans", "old")),
        Card('Axes have length {{c1::one}}, and are "fixed" up to {{c2::sign}}', "", "g2"),
    ]


@pytest.mark.parametrize(
    "text",
    [
        CARDS_CSV,
        CARDS_CSV.partition("\n")[2],
        "\ufeff" + CARDS_CSV.replace("\n", "\r\n"),
        "sep=;\n" + 'Front;Back\n質心;The mean, of a cluster\n"Two\nlines";$x^2$',
        '質心\tThe mean, of a cluster\n\t\n"Two\nlines"\t$x^2$\t\n',
        'Week 3,\n\n背面,正面\n"The mean, of a cluster",質心\n,\n$x^2$,"Two\nlines"\n',
    ],
)
def test_a_spreadsheets_ways_give_the_same_cards(text):
    assert read_deck(text.encode()).items == CLEAN


@pytest.mark.parametrize("encoding", ["utf-16", "cp950"])
def test_another_encoding(encoding):
    assert read_deck(CARDS_CSV.encode(encoding), encoding).items == CLEAN


def test_what_is_no_card_is_listed_by_line():
    reading = read_deck(b"a,b\n,no front\n{{c1::open,x\nno back,\n")
    assert [(r.place.number, r.key) for r in reading.skipped] == [(2, "no-front"), (3, "cloze")]
    assert [(r.place.number, r.key) for r in reading.warnings] == [(4, "no-back")]
    assert len(reading.items) == 2


def test_a_column_with_another_heading_is_left_out_and_named():
    reading = read_deck(b"No.,Term,Definition\n1,a,b\n")
    assert reading.items == [Card("a", "b")]
    assert [(remark.key, remark.detail) for remark in reading.warnings] == [("not-kept", "No.")]
