"""A question as its reader sees it. Templates and the API never get the stored version."""

from typing import Any

from django.utils.translation import gettext as _

from eigengrade.chapters.questions import Option, Posed
from eigengrade.chapters.typed_answers import ANY_NUMBER, ends_of
from eigengrade.chapters.variants import shown_number
from eigengrade.web.language import reader_language

from .models import Answer

Json = dict[str, Any]


def shown(answer: Answer, *, is_revealed: bool, in_full: bool = False) -> Json:
    """`in_full` is for staff, and lists every typed answer that is recognized."""
    posed, language, choices = answer.posed, reader_language(), answer.choices
    parts = [shown(part, is_revealed=is_revealed, in_full=in_full) for part in answer.parts]
    response: Json | None = None
    if isinstance(answer.response, dict):
        response = {"parts": [part["answer"] or {} for part in parts]}
    elif isinstance(answer.response, str):
        response = {"value": answer.response}
    elif answer.response:
        response = {"options": [id for id, o in choices.items() if o.key in answer.response]}
    return {
        "id": answer.id,
        "kind": posed.kind,
        "prompt": posed.prompt[language],
        "points": float(posed.points),
        "is_all_or_nothing": posed.is_all_or_nothing,
        "figure": posed.figure or None,
        "options": [{"id": id, "text": option.text[language]} for id, option in choices.items()],
        "parts": parts,
        "answer": response,
        "feedback": _feedback(answer, language, in_full) if is_revealed else None,
    }


def in_words(answer: Answer) -> str:
    """What was typed or chosen, with a line for each option or part."""
    if isinstance(answer.response, str):
        return answer.response
    if parts := answer.parts:
        return "\n".join(
            f"({n}) {in_words(part)}" for n, part in enumerate(parts, 1) if part.response
        )
    return "\n".join(option.text[reader_language()] for option in answer.marked.chosen)


def typed_form(posed: Posed, option: Option) -> str:
    """An answer that would be taken for this option of a numeric or text question."""
    if option.interval == ANY_NUMBER or (posed.matching and option.accepts == ["*"]):
        return _("Anything else")
    if option.interval:
        low, high = ends_of(option.interval)
        return option.value if low == high else f"{option.value} ∈ {option.interval}"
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
    is_marked = not (posed.is_essay or posed.is_description)
    if posed.options and not posed.is_choice:
        is_right = any(option.right for option in marked.chosen)
        key = [] if is_right else [next(option for option in posed.options if option.right)]
        told = [(None, option) for option in (posed.options if in_full else [*marked.chosen, *key])]
    outcome = "right" if marked.credit == 1 else "partly" if marked.credit else "wrong"
    outcome = outcome if is_marked else ""
    remarks = [posed.remarks[name] for name in (outcome, "always") if name in posed.remarks]
    is_shared_out = any(option.weight not in ("", "0", "1") for option in posed.options)
    return {
        "credit": float(marked.credit) if is_marked else None,
        "explanation": "\n\n".join(text[language] for text in remarks),
        "misconceptions": sorted(marked.misconceptions),
        "options": [
            {
                "id": id,
                "text": option.text[language] if id else typed_form(posed, option),
                "right": option.right,
                "credit": float(posed.weight_of(option)) if is_shared_out else None,
                "chosen": option in marked.chosen,
                "explanation": option.why[language],
            }
            for id, option in told
        ],
    }
