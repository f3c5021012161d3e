import re

import pytest

from eigengrade.chapters.library import chapters
from quizzes.display import typed_form
from quizzes.models import Answer
from tests.support.sources import UNCENTERED

TOPICS = chapters()["unsupervised"].topics


def right_answer(question_id):
    answer = Answer.objects.get(pk=question_id)
    if answer.posed.is_choice:
        return {"options": [id for id, option in answer.choices.items() if option.right]}
    return {"value": typed_form(answer.posed, next(o for o in answer.posed.options if o.right))}


def credit(response):
    return response.json()["feedback"]["credit"]


def test_the_bank_has_a_quiz_for_each_topic(mei):
    questions = [question for topic in TOPICS for question in topic.questions]
    assert len(mei.fetch("quizzes/").json()["results"]) == len(TOPICS) == 17
    assert len(questions) >= 160
    assert sum(bool(question.draw) for question in questions) >= 24


@pytest.mark.parametrize("topic", [topic.key for topic in TOPICS])
def test_each_quiz_can_be_got_right_and_read_in_both_languages(topic, mei):
    sitting = mei.start(topic)
    for place, question in enumerate(sitting.started["questions"]):
        assert question["feedback"] is None
        assert credit(sitting.put(place, right_answer(question["id"]))) == 1
    assert sitting.finish()["score"] == 1
    for language in ("en", "zh-hant"):
        page = mei.browser.get(f"/attempts/{sitting.id}/", headers={"Accept-Language": language})
        for unrendered in ("$", "&lt;&lt;", "**", "|--"):
            assert unrendered not in re.sub(r"(?s)<code.*?</code>", "", page.text)


def test_a_wrong_choice_is_explained_and_opens_its_misconception(mei, exam):
    sitting = mei.start(exam.key)
    told = sitting.choose(0, "as is").json()["feedback"]
    assert (told["credit"], told["misconceptions"]) == (0, ["skip-centering"])
    assert {(o["text"], o["right"], o["chosen"], o["explanation"]) for o in told["options"]} == {
        ("center", True, False, "SECRET 0"),
        ("as is", False, True, "SECRET 1"),
        ("scale", False, False, "SECRET 2"),
    }
    assert [bool(q["feedback"]) for q in sitting.read()["questions"]] == [True, False, False, False]
    sitting.choose(0, "center")
    assert mei.misconceptions() == ["skip-centering"]
    mei.start(exam.key).choose(0, "center")
    assert mei.misconceptions() == []


@pytest.mark.parametrize(
    ("chosen", "expected"),
    [("ab", 1), ("a", 1 / 2), ("abc", 2 / 3), ("ac", 1 / 6), ("abcde", 0), ("c", 0)],
)
def test_partial_credit(chosen, expected, mei, exam):
    assert credit(mei.start(exam.key).choose(1, *chosen)) == expected


def test_typed_answers(mei, exam):
    sitting = mei.start(exam.key)
    numbers = {"46": 1, "４５．６": 1, "229/5": 1, "46.0000000000000000000000000000001": 0}
    assert {typed: credit(sitting.put(2, {"value": typed})) for typed in numbers} == numbers
    assert sitting.put(2, {"value": "62%"}).json()["feedback"]["misconceptions"] == [
        "skip-centering"
    ]
    texts = {"single-LINKAGE.": 1, "　單一連結": 1, "linkage": 0}
    assert {typed: credit(sitting.put(3, {"value": typed})) for typed in texts} == texts


def test_options_are_shuffled_under_ids_that_tell_nothing(mei, exam):
    seen = [mei.start(exam.key).started["questions"][1]["options"] for _ in range(8)]
    assert len({"".join(option["text"] for option in options) for options in seen}) > 1
    assert len({option["id"] for options in seen for option in options}) == 8 * 5


def test_variants_never_run_out(mei):
    mei.start("kmeans")
    answer, prompts = Answer.objects.get(question="kmeans-step-center"), set()
    for _ in range(5):
        page = mei.browser.post(f"/attempts/{answer.attempt_id}/answers/{answer.id}/variant/").url
        answer = Answer.objects.get(attempt=page.split("/")[2], question=answer.question)
        assert answer.posed == chapters()["unsupervised"].questions[answer.question].pose(
            answer.seed
        )
        prompts.add(answer.posed.prompt["en"])
    assert len(prompts) == 5


def test_a_quiz_from_my_own_misconceptions(mei):
    assert mei.start("my-misconceptions").refusal == "no_questions"
    mei.submit(UNCENTERED)
    asked = Answer.objects.filter(attempt=mei.start("my-misconceptions").id)
    questions = chapters()["unsupervised"].questions
    assert ["skip-centering" in questions[a.question].template.misconceptions for a in asked] == [
        True
    ] * 2
