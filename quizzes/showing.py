"""A question as its reader sees it. Templates and the API never get the stored version."""

from typing import Any

from accounts.language import reader_language
from coursepack.generating import shown_number
from coursepack.questions import Option, Posed

from .models import Answer

Json = dict[str, Any]


def shown(answer: Answer, *, is_revealed: bool, in_full: bool = False) -> Json:
    """`in_full` is for staff, and lists every typed answer that is recognized."""
    posed, language, choices = answer.posed, reader_language(), answer.choices
    response: Json | None = None
    if isinstance(answer.response, str):
        response = {"value": answer.response}
    elif answer.response:
        response = {"options": [id for id, o in choices.items() if o.key in answer.response]}
    return {
        "id": answer.id,
        "kind": posed.kind,
        "prompt": posed.prompt[language],
        "figure": posed.figure or None,
        "options": [{"id": id, "text": option.text[language]} for id, option in choices.items()],
        "answer": response,
        "feedback": _feedback(answer, language, in_full) if is_revealed else None,
    }


def typed_form(posed: Posed, option: Option) -> str:
    """An answer that would be taken for this option of a numeric or text question."""
    if posed.kind == "numeric":
        return shown_number(option.value, posed.margin)
    is_english = reader_language() == "en"
    return next(
        (text for text in option.accepts if text.isascii() == is_english), option.accepts[0]
    )


def _feedback(answer: Answer, language: str, in_full: bool) -> Json:
    """Every choice is explained. Of typed answers, the right one and any that was matched."""
    posed, marked = answer.posed, answer.marked
    told: list[tuple[str | None, Option]] = [*answer.choices.items()]
    if not posed.is_choice:
        key = [] if marked.credit else [next(option for option in posed.options if option.right)]
        told = [(None, option) for option in (posed.options if in_full else [*marked.chosen, *key])]
    return {
        "credit": float(marked.credit),
        "misconceptions": sorted(marked.misconceptions),
        "options": [
            {
                "id": id,
                "text": option.text[language] if id else typed_form(posed, option),
                "right": option.right,
                "chosen": option in marked.chosen,
                "explanation": option.why[language],
            }
            for id, option in told
        ],
    }
