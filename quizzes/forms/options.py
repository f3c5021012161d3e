import re
import secrets
from decimal import Decimal
from fractions import Fraction
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from eigengrade.chapters.calculated import MARGIN
from eigengrade.chapters.questions import CHOICE_KINDS, Option, Posed
from eigengrade.chapters.typed_answers import ANY_NUMBER, in_interval
from eigengrade.courses.markdown_fields import MarkdownField, by_language, in_both
from eigengrade.formats import answers

from .fields import plain_number


class OptionForm(forms.Form):
    key = forms.SlugField(required=False, max_length=64, widget=forms.HiddenInput)
    right = forms.BooleanField(label=_("Right answer"), required=False)
    text = MarkdownField(_("Option"))
    weight = forms.DecimalField(
        label=_("Credit, in percent"), min_value=-100, max_value=100, required=False
    )
    interval = forms.CharField(
        label=_("Accepted range"),
        required=False,
        help_text=_("As in (41.5, 42.5]. A square bracket includes its end."),
    )
    margin = forms.RegexField(
        rf"\A{MARGIN.pattern}\Z",
        label=_("Tolerance"),
        required=False,
        strip=True,
        help_text=_("As in 0.01 or 5%. Left empty, it is 1%."),
    )
    why = MarkdownField(_("Explanation"))
    text_zh = MarkdownField(_("Option in Chinese"))
    why_zh = MarkdownField(_("Explanation in Chinese"))

    def __init__(
        self, *args: Any, old: Posed, beliefs: list[tuple[str, str]], **kwargs: Any
    ) -> None:
        super().__init__(*args, **kwargs)
        self.kind = kind = old.kind
        self._is_formula = kind == "numeric" and bool(old.variables)
        if not self._is_formula:
            del self.fields["margin"]
        # These come with imported questions.
        if not old.is_weighted:
            del self.fields["weight"]
        if self._is_formula or not any(option.interval for option in old.options):
            del self.fields["interval"]
        self.fields["misconception"] = forms.ChoiceField(
            label=_("Misconception behind it"), choices=[("", "—"), *beliefs], required=False
        )
        if kind not in CHOICE_KINDS:
            del self.fields["text_zh"]
            label = _("Number") if kind == "numeric" else _("Accepted answers, one a line")
            self.fields["text"] = MarkdownField(_("Formula") if self._is_formula else label)

    def clean_text(self) -> str:
        text: str = self.cleaned_data["text"]
        if self._is_formula:
            return text
        is_any = text == answers.ANY and "interval" in self.fields
        return plain_number(text) if self.kind == "numeric" and not is_any else text

    def clean_interval(self) -> str:
        if self.cleaned_data.get("text") == answers.ANY:
            return ANY_NUMBER
        if not (typed := self.cleaned_data["interval"]):
            return ""
        if found := re.fullmatch(r"([\[(])([^,]*\d[^,]*),([^,]*\d[^,]*)([\])])", typed):
            return f"{found[1]}{plain_number(found[2])}, {plain_number(found[3])}{found[4]}"
        raise forms.ValidationError(self.fields["interval"].help_text)

    def clean(self) -> None:
        if self.errors:
            return
        is_right, option = self.cleaned_data["right"], self.option()
        if is_right and not option:
            self.add_error("text", _("This is marked as right, and is empty."))
        elif option and option.weight and not self._agree(is_right, Fraction(option.weight)):
            self.add_error(
                "weight", _("The credit does not agree with the tick for a right answer.")
            )
        elif option and self._is_outside(option):
            self.add_error("interval", _("The number is outside its range."))

    def _is_outside(self, option: Option) -> bool:
        has_range = bool(option.interval) and option.value != answers.ANY
        return has_range and not in_interval(Decimal(option.value), option.interval)

    def _agree(self, is_right: bool, weight: Fraction) -> bool:
        return weight > 0 if is_right else weight <= 0 or (weight < 1 and self.kind != "multiple")

    def _weight(self) -> str:
        if "weight" not in self.fields:
            return ""
        percent = self.cleaned_data["weight"]
        return str(
            int(self.cleaned_data["right"]) if percent is None else answers.weight(f"{percent:.5f}")
        )

    def option(self) -> Option | None:
        """None for a row that was left empty."""
        given = self.cleaned_data
        if not (given.get("text") or given.get("text_zh")):
            return None
        answer: dict[str, Any] = {"value": given["text"]}
        if self.kind in CHOICE_KINDS:
            answer = {"text": in_both(given, "text")}
        elif self.kind == "text":
            answer = {"accepts": [a.strip() for a in given["text"].split("\n") if a.strip()]}
        interval = given.get("interval", "")
        if self._is_formula:
            interval = ANY_NUMBER if given["text"] == answers.ANY else ""
            answer["margin"] = "" if interval else given["margin"] or "1%"
        return Option(
            key=given["key"] or secrets.token_hex(4),
            right=given["right"],
            why=in_both(given, "why"),
            misconception=None if given["right"] else given["misconception"] or None,
            weight=self._weight(),
            interval=interval,
            **answer,
        )


def row_of(option: Option) -> dict[str, Any]:
    text = by_language(option.text, "text") if option.text else {}
    return {
        "key": option.key,
        "right": option.right,
        "weight": answers.percent(Fraction(option.weight)) if option.weight else None,
        "interval": option.interval,
        "margin": option.margin,
        "misconception": option.misconception,
        "text": option.value or "\n".join(option.accepts),
        **text,
        **by_language(option.why, "why"),
    }
