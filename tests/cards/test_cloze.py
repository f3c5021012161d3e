"""Deletions as a student sees them."""

import re

import pytest

from eigengrade.chapters import cloze
from eigengrade.chapters.cards import faces
from eigengrade.chapters.markup import render


def seen(markdown):
    return " ".join(re.sub("<[^>]*>|\u2060", "", render(markdown)).split())


@pytest.mark.parametrize(
    ("text", "number", "front", "back"),
    [
        ("`np.{{c1::mean}}(X)`", 1, "np.[…](X)", "np.mean(X)"),
        ("`a${{c1::x::part}} + b$y`", 1, "a$[part] + b$y", "a$x + b$y"),
        ("```\nX.{{c1::T}}\n\nb\n```\n{{c1::so}}", 1, "X.[…] b […]", "X.T b so"),
        ("So\n\n    a\n    X.{{c1::T}}", 1, "So a X.[…]", "So a X.T"),
        ("{{c1::`k`}} is", 1, "[…] is", "k is"),
        ("A {{c1::one\n\ntwo\n\n- three}}", 1, "A […]", "A one two three"),
        ("un{{c1::super}}{{c1::vised}} f{{c1::(x)}}", 1, "un[…][…] f[…]", "unsupervised f(x)"),
        ("$x^{{c1::2::a 5% power}}$", 1, "x[ a 5% power ]", "x2_"),
        (r"${{c1::2::\alpha}}$", 1, "[ α ]", "2_"),
        ("{{c1::a {{c2::b::hint}}}} c", 1, "[…] c", "a b c"),
        ("{{c1::a {{c2::b::hint}}}} c", 2, "a [hint] c", "a b c"),
        ("{{c1,2::a}} {{c2::b}}", 2, "[…] […]", "a b"),
    ],
)
def test_no_mark_shows(text, number, front, back):
    shown = [seen(side).replace(" ", "").replace("\u0332", "_") for side in faces(text, "", number)]
    assert shown == [front.replace(" ", ""), back.replace(" ", "")]


def test_each_number_makes_a_card():
    assert cloze.numbers("{{c1,4::a {{c2::b}}}}") == [1, 2, 4]
