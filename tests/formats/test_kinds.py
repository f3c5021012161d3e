"""Questions with parts or variables, in and out."""

import random
from contextlib import suppress
from fractions import Fraction

import pytest

from eigengrade.chapters.arithmetic import BadFormula, Undefined, evaluate
from eigengrade.chapters.marking import mark
from eigengrade.chapters.questions import key_by_words
from eigengrade.chapters.variants import Question
from eigengrade.formats import moodle_writer
from eigengrade.formats.banks import read_bank
from eigengrade.formats.convert import posed_from
from tests.support.material import CANVAS_KINDS, MOODLE_KINDS, moodle_question

from .test_banks import read, skipped


def credit(question, *said):
    response = {
        str(number): [key_by_words(text)] if part.kind == "single" else text
        for number, (part, text) in enumerate(zip(question.parts, said, strict=True), 1)
    }
    return mark(posed_from(question), response).credit


def variants(question):
    posed = (Question("", posed_from(question)).pose(seed) for seed in range(20))
    return {each.prompt["en"]: each for each in posed}


def test_moodles_kinds_with_parts():
    description, matching, ordering, cloze, gaps, *_ = read(MOODLE_KINDS).items
    assert (description.kind, description.points) == ("description", 0)
    assert credit(matching, "Variance", "Density") == 0.5
    assert credit(ordering, "Center", "Project", "Find $X^TX$") == Fraction(1, 3)
    assert (cloze.prompt, cloze.points) == (
        r"Run [[1]]\(once), keep [[2]] axes, and [[3]] them.",
        4,
    )
    assert credit(cloze, "svd", "2.5", "drop") == Fraction(5, 8)
    assert cloze.parts[2].answers[1].feedback == r"Not $\frac{a}{b}$"
    assert (credit(gaps, "AGNES", "DIANA"), len(gaps.parts[0].answers)) == (1, 2)


def test_they_are_exported_as_they_came():
    bank = read(MOODLE_KINDS).items[:5]
    assert read_bank(moodle_writer.write(bank, bytes)).items == bank


def test_moodles_calculated_kinds():
    share, twice = map(variants, read(MOODLE_KINDS).items[5:])
    assert share.keys() == {"Share of $d = 3$ in 12?", "Share of $d = 6$ in 8?"}
    posed = share["Share of $d = 3$ in 12?"]
    assert [mark(posed, typed).credit for typed in ("1/4", "0.26", "0.261")] == [1, 1, 0]
    assert [option.text["en"] for option in twice["Twice 6?"].options] == ["12", "6"]


def test_canvas_kinds():
    description, matching, menus, typed, ordering, formula = read(CANVAS_KINDS).items
    assert (description.kind, menus.prompt) == ("description", "Pick [[1]] and [[2]]: now.")
    assert [credit(matching, "b", "a"), credit(menus, "b", "c"), credit(typed, "A")] == [0.5, 1, 1]
    assert [credit(ordering, *"cab"), credit(ordering, *"cba")] == [1, 0]
    posed = variants(formula)["Double 5: go."]
    assert [mark(posed, typed).credit for typed in ("11", "11.1")] == [1, 0]


def test_a_matchings_choices_are_shuffled_whatever_they_say():
    [question] = read("Match {=a -> 3以上 =b -> 2}").items
    assert not any(part.keeps_order for part in question.parts)


@pytest.mark.parametrize(
    ("xml", "reason"),
    [
        (moodle_question("cloze", "Q {1:MULTIRESPONSE:=a~b}"), "kind"),
        (moodle_question("cloze", "Q {1:SA:=a} {1:SA:=b"), "blanks"),
        (moodle_question("cloze", "{1:SA:=a} " * 51), "many-parts"),
        (moodle_question("gapselect", "Q [[3]]"), "blanks"),
        (MOODLE_KINDS.replace("/ {all of it}", "/ 0"), "undefined"),
        (MOODLE_KINDS.replace("/ {all of it}", "/ open(1)"), "bad-formula"),
    ],
    ids=range(6),
)
def test_one_that_cannot_be_asked_is_listed(xml, reason):
    assert [key for _, key, _ in skipped(read(f"<quiz>{xml}</quiz>"))] == [reason]


@pytest.mark.parametrize(
    ("formula", "value"),
    [("-a^2", -4), ("round(2.675, a)", 2.68), ("max(a, 1e1) % 3", 1), ("pi() - pi + ln(1)", 0)],
)
def test_a_formula(formula, value):
    assert evaluate(formula, {"a": 2}) == value


@pytest.mark.parametrize(
    "formula",
    ["__import__(1)", "a.real", "'a'", "[1]", "2a", "0x10", "1j", "b", "(1, 2)", "(" * 400],
)
def test_a_formula_is_only_arithmetic(formula):
    with pytest.raises(BadFormula):
        evaluate(formula, {"a": 2})


def test_any_formula_gives_a_bounded_number_or_a_refusal():
    pieces = [*"a9+-*/^%(),. ", "9^9", "1e98", "round(", "exp(", "sqrt(", "min(", "pow(", "0"]
    rng, worked = random.Random(0), 0
    for _ in range(20_000):
        with suppress(BadFormula, Undefined):
            assert (
                abs(evaluate("".join(rng.choices(pieces, k=rng.randint(1, 9))), {"a": -2})) < 1e99
            )
            worked += 1
    assert worked > 500
