"""From what a student sent to what is stored. What cannot be read is refused, and costs nothing."""

from django.utils.translation import gettext as _

from accounts.refusals import Invalid
from coursepack import typed
from coursepack.marking import Response

from .models import Answer


def read_response(answer: Answer, options: list[str] | None, value: str | None) -> Response:
    posed = answer.posed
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
    check_typed(posed.kind, value := value.strip())
    return value or None


def check_typed(kind: str, value: str) -> None:
    if len(value) > typed.MAX_LENGTH or not "".join(value.split()).isprintable():
        raise Invalid("unreadable", _("An answer is plain text of up to 200 characters."))
    try:
        if value and kind == "numeric":
            typed.read_number(value)
    except typed.Ambiguous:
        message = _("That comma could mean two things. Leave it out, or use a decimal point.")
        raise Invalid("ambiguous", message) from None
    except typed.Unreadable:
        message = _("That cannot be read as a number. Write it like 0.62, 62%, 31/50 or 6.2e-1.")
        raise Invalid("unreadable", message) from None
