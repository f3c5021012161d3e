"""What an instructor types: prose in one or two languages, and numbers."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _
from math_core import LatexError

from accounts.refusals import Invalid
from coursepack import markup, typed
from coursepack.markup import Text
from quizzes.responses import check_typed


class ProseField(forms.CharField):
    def __init__(self, label: Any, rows: int = 1, **options: Any) -> None:
        widget = forms.Textarea({"rows": rows})
        super().__init__(label=label, widget=widget, required=False, max_length=4000, **options)

    def clean(self, value: Any) -> str:
        prose = str(super().clean(value)).replace("\r\n", "\n")
        try:
            markup.render(prose)
        except LatexError as error:
            message = _("A formula does not render: %(error)s")
            raise forms.ValidationError(message, params={"error": error}) from None
        return prose


def in_both(given: dict[str, Any], name: str) -> Text:
    """Without a translation, everyone reads the one text."""
    return {"en": given[name] or given[f"{name}_zh"], "zh-hant": given[f"{name}_zh"] or given[name]}


def by_language(text: Text, name: str) -> dict[str, str]:
    english, chinese = text.get("en", ""), text.get("zh-hant", "")
    return {name: english, f"{name}_zh": "" if chinese == english else chinese}


def plain_number(text: str) -> str:
    try:
        check_typed("numeric", text)
    except Invalid as refusal:
        raise forms.ValidationError(str(refusal)) from None
    return f"{typed.read_number(text):f}" if text else ""
