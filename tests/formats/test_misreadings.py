"""Files that could be taken in more than one way."""

import pytest

from eigengrade.chapters.markup import render
from eigengrade.formats.banks import read_bank
from eigengrade.formats.decks import read_deck
from eigengrade.formats.doubts import read_in
from tests.support.material import CANVAS, canvas_item, canvas_quiz

from .test_banks import answers, credit, read


def warned(reading):
    return [remark.key for remark in reading.warnings]


def with_fact(xml, label, entry):
    field = f"<fieldlabel>{label}</fieldlabel><fieldentry>{entry}</fieldentry>"
    return xml.replace(
        "<qtimetadata>", f"<qtimetadata><qtimetadatafield>{field}</qtimetadatafield>"
    )


@pytest.mark.parametrize("ways", [(), ["dollars-as-math"]])
@pytest.mark.parametrize(
    "text", ["pr.out$x with pr.out$sdev", "df$x + df$y", "echo $HOME/$USER", "`$a$` and `c$d`"]
)
def test_dollar_signs_in_code_are_text(text, ways):
    xml = '<quiz><question type="essay"><questiontext format="{}"><text>{}</text></questiontext></question></quiz>'  # noqa: E501
    banks = [f"{text} {{T}}", *(xml.format(syntax, text) for syntax in ("html", "markdown"))]
    prompts = [read_in(ways, read_bank, bank.encode(), "utf-8").items[0].prompt for bank in banks]
    card = read_in(ways, read_deck, f"Code,{text}".encode(), "utf-8").items[0]
    assert [render(prose).count("$") for prose in (*prompts, card.back)] == [text.count("$")] * 4


def test_dollar_signs_do_not_fuse_options():
    [question] = read("Loadings? {=pr.out$rotation ~pr.out$x ~pr.out$sdev}").items
    assert [answer.weight for answer in question.answers] == [1, 0, 0]


@pytest.mark.parametrize("text", ["So $$x^2$$ grows.", "So $$ x^2 $$ grows."])
def test_doubled_dollar_signs_within_a_sentence(text):
    assert render(text) == render("So $x^2$ grows.")


@pytest.mark.parametrize("inside", ["\n=K = 3\n~K = 4\n~K=5\n", "=K = 3 ~K = 4 ~K=5"])
def test_an_equals_sign_within_an_option(inside):
    reading = read(gift := f"Best? {{{inside}}}")
    assert [a[:2] for a in answers(reading.items[0])] == [
        ("K = 3", "1"),
        ("K = 4", "0"),
        ("K=5", "0"),
    ]
    assert warned(reading) == ["marks-as-answers"]
    other = read_in(["marks-as-answers"], read_bank, gift.encode(), "utf-8")
    assert len(other.items[0].answers) == 6
    assert warned(other) == ["marks-as-answers-taken", "several-keys"]


def test_options_with_no_equals_sign_are_checkboxes():
    assert read("Q {~%100%A ~%-50%B ~%-50%C}").items[0].kind == "multiple"


def test_titled_questions_need_no_blank_line():
    assert [q.title for q in read("::A::One?{T}\n::B::Two?{F}\n::C::Q{=a ~b}").items] == [*"ABC"]


def test_aiken_keeps_the_indents_of_code():
    code = "for i in x:\n    print(i < 2)\nprint(9)"
    reading = read(f"What does this print?\n{code}\nA. 0\nB. 1\nANSWER: A")
    assert reading.items[0].prompt == f"What does this print?\n\n```\n{code}\n```"
    assert warned(reading) == ["indents-as-prose"]


def test_points_that_vary_by_answer():
    half = "<respcondition><varequal>c</varequal><setvar>5</setvar></respcondition>"
    xml = CANVAS.replace(">100<", ">10<", 1).replace(
        "</resprocessing>", f"{half}</resprocessing>", 1
    )
    question = read(with_fact(xml, "points_possible", 10)).items[0]
    assert [credit(question, [key]) for key in ("o1", "o2", "o3")] == [0, 1, 0.5]


def test_all_or_nothing():
    question = read(with_fact(CANVAS, "scoring_algorithm", "AllOrNothing")).items[1]
    picks = (["o1", "o3"], ["o1"], ["o1", "o2", "o3"])
    assert [credit(question, picked) for picked in picks] == [1, 0, 0]


def test_a_passage_goes_with_its_question_and_a_banks_entry_is_listed():
    child = with_fact(canvas_item("essay", "Why?"), "parent_stimulus_item_ident", "text_only")
    reading = read(canvas_quiz(canvas_item("text_only", "Read."), child, "<bankentry_item/>"))
    assert [question.prompt for question in reading.items] == ["Read.\n\nWhy?"]
    assert warned(reading) == ["entry-elsewhere"]


def test_a_space_at_the_end_of_a_link_is_kept():
    item = canvas_item("essay", '<a href="https://example.com">here </a>and')
    assert "here</a> and" in render(read(canvas_quiz(item)).items[0].prompt)
