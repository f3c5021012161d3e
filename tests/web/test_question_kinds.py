"""Matching, ordering, blanks, calculated questions and descriptions, from editor to analysis."""

import re

import pytest

from eigengrade.formats.banks import read_bank


def rows(*given):
    return {f"o{n}-{name}": value for n, row in enumerate(given) for name, value in row.items()}


PAIRS = [{"stem": "PCA", "text": "Variance", "why": "SECRET"}, {"stem": "Ward", "text": "Trees"}]
BLANKS = [
    {"text": "=PCA # SECRET\n~%50%SVD"},
    {"kind": "numeric", "text": "=2 +- 0.5", "points": 3},
]
FORMS = {
    "description": {"prompt": "Read this."},
    "matching": {"prompt": "Match.", **rows(*PAIRS, {"text": "Density"})},
    "ordering": {"prompt": "Order.", **rows(*({"text": text} for text in ("$a$", "b", "c")))},
    "blanks": {"prompt": "Run [[1]], and keep [[2]].", **rows(*BLANKS)},
    "calculated": {
        "prompt": "Halve <<b>>.",
        "variables": "a = 1..500\nb = 2 * a",
        **rows({"text": "b / 2", "right": "on", "margin": "0"}, {"text": "b", "why": "Not halved"}),
    },
}


@pytest.fixture
def quiz(instructor, course):
    for kind, form in FORMS.items():
        assert (
            "This is a preview"
            in instructor.send(f"bank/new-question/{kind}/", preview="", **form).text
        )
        assert instructor.send(f"bank/new-question/{kind}/", **form).url
    page = instructor.send("bank/new-quiz/", title="Kinds", is_for_practice="on").url
    instructor.browser.post(page, {"questions": [q.key for q in course.own_questions.all()]})
    return course.own_quizzes.get()


def pick(sitting, place, *texts):
    parts = sitting.started["questions"][place]["parts"]
    ids = [
        [o["id"] for o in p["options"] if o["text"] == t] for p, t in zip(parts, texts, strict=True)
    ]
    return sitting.put(place, {"parts": [{"options": chosen} for chosen in ids]})


def test_each_kind_is_answered_marked_and_analyzed(quiz, instructor, mei, assign):
    sitting = mei.start(quiz.key, assign(quiz.key, kind="quiz", closes=7))
    pick(sitting, 1, "Variance", "Density")
    pick(sitting, 2, "$a$", "b", "c")
    sitting.put(3, {"parts": [{"value": "svd"}, {}]})
    number = int(re.search(r"\d+", sitting.started["questions"][4]["prompt"])[0])
    sitting.put(4, {"value": str(number // 2)})
    assert sitting.read()["questions"][3]["answer"] == {"parts": [{"value": "svd"}, {}]}
    assert "SECRET" not in sitting.page() + str(sitting.read())
    assert sitting.finish()["score"] == (1 / 2 + 1 + 1 / 8 + 1) / 4
    reports = instructor.visit(f"bank/quizzes/{quiz.key}/analysis/").context["reports"]
    assert [report.facility for report in reports] == [0.5, 1, 0.125, 1]
    assert ("(2) Ward → Density", False, 1) in reports[0].choices


def test_practice_explains_each_part(quiz, mei):
    sitting = mei.start(quiz.key)
    first, second = pick(sitting, 1, "Trees", "Trees").json()["parts"]
    assert (first["feedback"]["credit"], second["feedback"]["credit"]) == (0, 1)
    assert "SECRET" in sitting.page()
    number = re.search(r"\d+", sitting.started["questions"][4]["prompt"])[0]
    assert "Not halved" in sitting.put(4, {"value": number}).text
    assert (
        mei.browser.post(f"/attempts/{sitting.id}/answers/{sitting.id_of(4)}/variant/").url
        != f"/attempts/{sitting.id}/"
    )


@pytest.mark.parametrize(
    ("place", "body"),
    [
        (0, {"value": "a"}),
        (1, {"options": []}),
        (1, {"parts": [{}]}),
        (1, {"parts": [{"options": ["x"]}, {}]}),
        (3, {"parts": [{}, {"value": "two"}]}),
        (4, {"value": "1", "parts": []}),
    ],
)
def test_an_answer_of_the_wrong_shape_is_refused(place, body, quiz, mei):
    assert mei.start(quiz.key).put(place, body).status_code == 400


def test_a_corrected_pair_follows_its_words(quiz, instructor, mei, course, assign):
    sitting = mei.start(quiz.key, assign(quiz.key, kind="quiz", closes=7))
    pick(sitting, 1, "Variance", "Density")
    assert sitting.finish()["score"] == 1 / 8
    path = f"bank/questions/{course.own_questions.all()[1].key}/"
    instructor.send(
        f"{path}edit/", prompt="Match.", **rows({"stem": "Ward", "text": "Density"}, PAIRS[0])
    )
    instructor.send(f"{path}correct/")
    assert sitting.read()["score"] == 1 / 4


def test_each_kind_is_exported(quiz, instructor):
    sent = instructor.send("bank/export/", quiz=quiz.key, language="en", variants=2)
    items = read_bank(sent.content).items
    assert [item.kind for item in items] == [*FORMS][:4] + ["numeric"] * 2
    assert items[1].remarks == {"always": "Variance: SECRET"}


@pytest.mark.parametrize(
    ("kind", "changes", "words"),
    [
        ("blanks", {"prompt": "Only [[1]]."}, "once for each blank"),
        ("blanks", {"o1-text": "=two"}, "cannot be read: =two"),
        ("blanks", {"o0-text": "~a"}, "needs a right answer"),
        ("matching", {"o0-text": ""}, "is empty"),
        ("ordering", {"o1-text": "", "o2-text": ""}, "at least two"),
        ("calculated", {"o0-text": "c + 1"}, "of the variables: c + 1"),
        ("calculated", {"prompt": "<<c>>"}, "of the variables"),
        ("calculated", {"o0-text": "1 / (a - a)"}, "No values were found"),
    ],
)
def test_the_editor_says_what_is_wrong(kind, changes, words, instructor, course):
    assert words in instructor.send(f"bank/new-question/{kind}/", **FORMS[kind] | changes).text
    assert not course.own_questions.exists()
