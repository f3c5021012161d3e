"""From what a student sent to what is stored. What cannot be read is refused, and costs nothing."""

import re
from collections.abc import Mapping
from typing import Any

from django.utils.translation import gettext as _

from eigengrade.chapters import typed_answers
from eigengrade.chapters.marking import Response
from eigengrade.chapters.questions import Posed
from eigengrade.web.refusals import Invalid

from .models import Answer

LONGEST_ESSAY = 10_000

_NOT_TEXT = re.compile("[\0\ud800-\udfff]")
_PERCENT = re.compile(r"%|％|per ?cent|百分", re.IGNORECASE)


Part = Mapping[str, Any]  # What was sent for one: its "options" or its "value", or neither.


def read_response(
    answer: Answer, options: list[str] | None, value: str | None, parts: list[Part] | None = None
) -> Response:
    posed = answer.posed
    if posed.is_description:
        raise Invalid("invalid", _("This is only to be read, and takes no answer."))
    if posed.parts:
        if parts is None or len(parts) != len(posed.parts) or (options, value) != (None, None):
            raise Invalid("invalid", _("This question takes one answer for each of its parts."))
        return _by_part(answer, parts) or None
    if parts is not None:
        raise Invalid("invalid", _("This question has no parts."))
    if posed.is_choice:
        if options is None or value is not None:
            raise Invalid("invalid", _("This question takes options, and no value."))
        choices = answer.choices
        if not set(options) <= choices.keys():
            raise Invalid("no_option", _("That is not an option of this question."))
        if posed.kind == "single" and len(set(options)) > 1:
            raise Invalid("invalid", _("Choose only one option."))
        return sorted({choices[option].key for option in options}) or None
    if value is None or options is not None:
        raise Invalid("invalid", _("This question takes a value, and no options."))
    if posed.is_essay:
        return _essay(value) or None
    check_typed(posed.kind, value := typed_answers.visible(value))
    if posed.kind == "numeric" and typed_answers.is_percentage(value):
        _check_percentage(posed, value)
    return value or None


def _by_part(answer: Answer, parts: list[Part]) -> dict[str, Response]:
    responses = {}
    for number, (part, sent) in enumerate(zip(answer.parts, parts, strict=True), 1):
        try:
            if sent and (response := read_response(part, sent.get("options"), sent.get("value"))):
                responses[str(number)] = response
        except Invalid as refusal:
            raise Invalid(refusal.code, f"({number}) {refusal}") from None
    return dict(responses)


def _essay(value: str) -> str:
    essay = value.replace("\r\n", "\n").strip()
    if len(essay) > LONGEST_ESSAY or _NOT_TEXT.search(essay):
        raise Invalid("unreadable", _("An essay is text of up to 10,000 characters."))
    return essay


def check_typed(kind: str, value: str) -> None:
    if len(value) > typed_answers.MAX_LENGTH or not "".join(value.split()).isprintable():
        raise Invalid("unreadable", _("An answer is plain text of up to 200 characters."))
    try:
        if value and kind == "numeric":
            typed_answers.read_number(value)
    except typed_answers.Ambiguous:
        message = _("That comma could mean two things. Leave it out, or use a decimal point.")
        raise Invalid("ambiguous", message) from None
    except typed_answers.Unreadable:
        message = _("That cannot be read as a number. Write it like 0.62, 62%, 31/50 or 6.2e-1.")
        raise Invalid("unreadable", message) from None


def _check_percentage(posed: Posed, value: str) -> None:
    """0.5% could be meant as 0.5. This goes by the prompt alone, so it tells nothing of the key."""
    is_small = 0 < abs(100 * typed_answers.read_number(value)) <= 1
    if is_small and any(map(_PERCENT.search, posed.prompt.values())):
        message = _("That percent sign could mean two things. Give the number without it.")
        raise Invalid("ambiguous", message)
