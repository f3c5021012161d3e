"""Texts of cards that could be misread."""

import pytest

from eigengrade.formats.decks import read_deck
from eigengrade.formats.records import Broken, Card
from tests.support.spreadsheets import ods, xlsx


def sides(reading):
    return [(card.front, card.back) for card in reading.items]


@pytest.mark.parametrize(
    ("text", "taken", "usual", "other", "otherwise"),
    [
        ("# of a,K\nb,c", "hash=card", [(r"\# of a", "K"), ("b", "c")], "comment", [("b", "c")]),
        (
            'a\t"b\nc\t15" wide',
            "quotes=text",
            [("a", '"b'), ("c", '15" wide')],
            "csv",
            [("a", '"b'), ("c", '15" wide')],
        ),
        ('a\t"b\nc\t15"', "quotes=text", [("a", '"b'), ("c", '15"')], "csv", [("a", "b  \nc 15")]),
        ('a\t"b"', "quotes=csv", [("a", "b")], "text", [("a", '"b"')]),
        (
            "a,b, c,d\ne,f",
            "extra=back",
            [("a", "b, c,d"), ("e", "f")],
            "columns",
            [("a", "b\n\nc\n\nd"), ("e", "f")],
        ),
        ("a,b,c", "extra=columns", [("a", "b\n\nc")], "back", [("a", "b,c")]),
        ("a;b, c", "separator=comma", [("a;b", "c")], "semicolon", [("a", "b, c")]),
    ],
)
def test_the_way_is_named_and_the_other_can_be_taken(text, taken, usual, other, otherwise):
    reading = read_deck(text.encode())
    assert (sides(reading), reading.warnings[0].key) == (usual, taken)
    assert sides(read_deck(text.encode(), ways={taken.partition("=")[0]: other})) == otherwise


def test_ankis_header_as_a_spreadsheet_saves_it():
    text = '"#separator:Comma","",""\n"#html:false","",""\n"#tags column:3","",""\n"a","b","pca"\n'
    assert read_deck(text.encode()).items == [Card("a", "b", tags=("pca",))]


def test_a_comment_is_listed():
    [remark] = read_deck(b"# Week 3\na,b\n").skipped
    assert (remark.place.number, remark.key) == (1, "comment")


@pytest.mark.parametrize("save", [xlsx, ods])
def test_a_spreadsheet(save):
    assert sides(read_deck(save([["背面", "正面"], [7, "質心"]]))) == [("質心", "7")]


@pytest.mark.parametrize(
    ("latex", "front"),
    [("So $x^2$", "So $x^2$"), (r"\alpha", r"$\alpha$"), (r"\begin{math}x\end{math}", "$$x$$")],
)
def test_ankis_latex(latex, front):
    assert sides(read_deck(f"#html:true\n[latex]{latex}[/latex]\tb".encode())) == [(front, "b")]


def test_a_nul_names_its_line():
    with pytest.raises(Broken) as refusal:
        read_deck(b"a,b\nc\0,d\n")
    assert (refusal.value.remark.key, refusal.value.remark.place.number) == ("nul", 2)
