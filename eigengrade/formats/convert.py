"""Between a file's question and one that the site can ask."""

from decimal import Decimal
from fractions import Fraction

from eigengrade.chapters.markup import Text
from eigengrade.chapters.questions import Option, Posed, key_by_words
from grader.reports.messages import LANGUAGES

from .answers import around, plain
from .records import Answer, Question

_IN_CHINESE = {"True": "正確", "False": "錯誤"}


def posed_from(question: Question, *, is_part: bool = False) -> Posed:
    best = max((answer.weight for answer in question.answers), default=0)
    is_true_or_false = {answer.text for answer in question.answers} == _IN_CHINESE.keys()

    def option(number: int, answer: Answer) -> Option:
        text = _both(answer.text) if question.kind in ("single", "multiple") else {}
        return Option(
            key=key_by_words(answer.text) if is_part and text else f"o{number}",
            margin=answer.margin,
            right=answer.weight > 0 if question.kind == "multiple" else answer.weight == best,
            why=_both(answer.feedback),
            weight=str(answer.weight),
            text={**text, "zh-hant": _IN_CHINESE[answer.text]}
            if text and is_true_or_false
            else text,
            value=answer.text if question.kind == "numeric" else "",
            interval=answer.interval,
            accepts=[answer.text] if question.kind == "text" else [],
        )

    matching = "same-case" if question.minds_case else "any-case"
    return Posed(
        kind=question.kind,
        prompt=_both(question.prompt),
        options=[option(*numbered) for numbered in enumerate(question.answers, 1)],
        points=plain(question.points),
        remarks={outcome: _both(text) for outcome, text in question.remarks.items()},
        keeps_order=question.keeps_order,
        matching=matching if question.kind == "text" else "",
        is_all_or_nothing=question.is_all_or_nothing,
        parts=[posed_from(part, is_part=True) for part in question.parts],
        variables=question.variables,
    )


def question_from(posed: Posed, language: str, title: str, category: str) -> Question:
    """Its figure is left to the caller."""
    # Moodle takes the first typed answer that fits. Without weights, we take the best.
    is_in_order = posed.is_choice or posed.is_weighted
    options = sorted(posed.options, key=lambda option: not (is_in_order or option.right))
    return Question(
        kind=posed.kind,
        prompt=posed.prompt[language],
        answers=[answer for option in options for answer in _answers(posed, option, language)],
        title=title,
        category=category,
        points=Decimal(posed.points),
        remarks={outcome: text[language] for outcome, text in posed.remarks.items()},
        keeps_order=posed.keeps_order,
        minds_case=posed.matching == "same-case",
        is_all_or_nothing=posed.is_all_or_nothing,
        parts=[question_from(part, language, "", "") for part in posed.parts],
    )


def _answers(posed: Posed, option: Option, language: str) -> list[Answer]:
    share: Fraction = posed.weight_of(option)
    why = option.why[language]
    if posed.is_choice:
        return [Answer(option.text[language], share, why)]
    if posed.kind == "numeric":
        interval = option.interval or around(Decimal(option.value), posed.margin)
        return [Answer(option.value, share, why, interval)]
    patterns = option.accepts if posed.matching else (a.replace("*", r"\*") for a in option.accepts)
    return [Answer(pattern, share, why) for pattern in patterns]


def _both(text: str) -> Text:
    return dict.fromkeys(LANGUAGES, text)
