"""An instructor's question, with a row for each of its options."""

import base64
import re
import secrets
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _
from math_core import LatexError

from accounts.language import reader_language
from accounts.refusals import Invalid
from coursepack import markup, typed
from coursepack.markup import Text
from coursepack.questions import CHOICE_KINDS, Option, Posed, key_fault
from courses.models import Course
from quizzes.models import OwnQuestion
from quizzes.responses import check_typed

KIND_NAMES = {
    "single": _("Single choice"),
    "multiple": _("Multiple choice"),
    "numeric": _("Numeric"),
    "text": _("Short text"),
}
_KEY_FAULTS = {
    "no-key": _("Mark an answer as right."),
    "no-wrong-option": _("Add a wrong option."),
    "many-keys": _("A single choice has one right option."),
}
_MOST_OPTIONS, _MOST_FIGURE_BYTES = 10, 300 * 1024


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


def _both(given: dict[str, Any], name: str) -> Text:
    """Without a translation, everyone reads the one text."""
    return {"en": given[name] or given[f"{name}_zh"], "zh-hant": given[f"{name}_zh"] or given[name]}


def _apart(text: Text, name: str) -> dict[str, str]:
    english, chinese = text.get("en", ""), text.get("zh-hant", "")
    return {name: english, f"{name}_zh": "" if chinese == english else chinese}


def _number(text: str) -> str:
    try:
        check_typed("numeric", text)
    except Invalid as refusal:
        raise forms.ValidationError(str(refusal)) from None
    return f"{typed.read_number(text):f}" if text else ""


class OptionForm(forms.Form):
    key = forms.SlugField(required=False, max_length=64, widget=forms.HiddenInput)
    right = forms.BooleanField(label=_("Right answer"), required=False)
    text = ProseField(_("Option"))
    why = ProseField(_("Explanation"))
    text_zh = ProseField(_("Option in Chinese"))
    why_zh = ProseField(_("Explanation in Chinese"))

    def __init__(
        self, *args: Any, kind: str, beliefs: list[tuple[str, str]], **kwargs: Any
    ) -> None:
        super().__init__(*args, **kwargs)
        self.kind = kind
        self.fields["misconception"] = forms.ChoiceField(
            label=_("Misconception behind it"), choices=[("", "—"), *beliefs], required=False
        )
        if kind not in CHOICE_KINDS:
            del self.fields["text_zh"]
            label = _("Number") if kind == "numeric" else _("Accepted answers, one a line")
            self.fields["text"] = ProseField(label)

    def clean_text(self) -> str:
        text: str = self.cleaned_data["text"]
        return _number(text) if self.kind == "numeric" else text

    def clean(self) -> None:
        if not self.errors and self.cleaned_data["right"] and not self.option():
            self.add_error("text", _("This is marked as right, and is empty."))

    def option(self) -> Option | None:
        """None for a row that was left empty."""
        given = self.cleaned_data
        if not (given.get("text") or given.get("text_zh")):
            return None
        answer: dict[str, Any] = {"value": given["text"]}
        if self.kind in CHOICE_KINDS:
            answer = {"text": _both(given, "text")}
        elif self.kind == "text":
            answer = {"accepts": [a.strip() for a in given["text"].split("\n") if a.strip()]}
        return Option(
            key=given["key"] or secrets.token_hex(4),
            right=given["right"],
            why=_both(given, "why"),
            misconception=None if given["right"] else given["misconception"] or None,
            **answer,
        )


class QuestionForm(forms.Form):
    prompt = ProseField(
        _("Question"), 5, help_text=_("Markdown, with tables, code, and math between dollar signs.")
    )
    prompt_zh = ProseField(
        _("Question in Chinese"),
        2,
        help_text=_("Optional, here and below, if you write in English."),
    )
    tolerance = forms.CharField(
        label=_("Tolerance"),
        required=False,
        help_text=_("Plus or minus, bounds included. Ask for a proportion, and not a percentage."),
    )
    figure = forms.ImageField(
        label=_("Figure"), required=False, help_text=_("PNG or JPEG, of up to 300 KB.")
    )
    kept_figure = forms.RegexField(
        re.compile(r"\Adata:image/(png|jpeg);base64,[\w+/=]+\Z", re.ASCII),
        max_length=2 * _MOST_FIGURE_BYTES,
        required=False,
        widget=forms.HiddenInput,
    )
    no_figure = forms.BooleanField(label=_("Remove the figure"), required=False)
    is_exam_only = forms.BooleanField(
        label=_("For exams only, and never for practice"), required=False
    )
    is_retired = forms.BooleanField(
        label=_("Retired: leave it out of new attempts"), required=False
    )

    def __init__(
        self, data: QueryDict | None, files: Any, course: Course, kind: str, own: OwnQuestion
    ) -> None:
        old = Posed.from_json(own.body) if own.pk else Posed(kind=kind, prompt={}, options=[])
        initial = {
            **_apart(old.prompt, "prompt"),
            "tolerance": old.tolerance,
            "kept_figure": old.figure,
            "is_exam_only": own.is_exam_only,
            "is_retired": own.is_retired,
        }
        super().__init__(None if data is None else data.copy(), files, initial=initial)
        self.kind = kind
        unused = {"tolerance": kind != "numeric", "is_retired": not own.pk}
        unused["no_figure"] = not (old.figure or files or self.data.get("kept_figure"))
        self.fields = {name: field for name, field in self.fields.items() if not unused.get(name)}
        catalog = course.content.misconceptions if course.content else {}
        beliefs = [(key, entry.belief[reader_language()]) for key, entry in catalog.items()]
        rows = [*map(_row, old.options), *[{}] * _MOST_OPTIONS][:_MOST_OPTIONS]
        self.options = [
            OptionForm(data, prefix=f"o{n}", initial=row, kind=kind, beliefs=beliefs)
            for n, row in enumerate(rows)
        ]

    def clean_tolerance(self) -> str:
        return _number(self.cleaned_data["tolerance"]).removeprefix("-") or "0"

    def clean_figure(self) -> str:
        if not (file := self.cleaned_data["figure"]):
            return ""
        if file.size > _MOST_FIGURE_BYTES or file.content_type not in ("image/png", "image/jpeg"):
            raise forms.ValidationError(_("PNG or JPEG, of up to 300 KB."))
        return f"data:{file.content_type};base64,{base64.b64encode(file.read()).decode()}"

    def clean(self) -> None:
        given = self.cleaned_data
        kept = "" if given.get("no_figure") else given.get("kept_figure", "")
        # A browser sends a file once, so it rides in the form from a preview to the saving.
        assert isinstance(self.data, QueryDict)
        self.data["kept_figure"] = figure = given.get("figure") or kept
        if not all([row.is_valid() for row in self.options]):  # noqa: C419 (each gets its errors)
            self.add_error(None, _("Check the answers below."))
        if self.errors:
            return
        options = [option for row in self.options if (option := row.option())]
        accepted = [text for option in options for text in option.accepts]
        if not (given["prompt"] or given["prompt_zh"]):
            self.add_error("prompt", _("Write the question."))
        elif len({o.key for o in options}) < len(options) or not all(map(typed.gist, accepted)):
            self.add_error(None, _("Check the answers below."))
        elif fault := key_fault(self.kind, options):
            self.add_error(None, _KEY_FAULTS[fault])
        else:
            tolerance, prompt = given.get("tolerance", "0"), _both(given, "prompt")
            self.posed = Posed(
                kind=self.kind, prompt=prompt, options=options, tolerance=tolerance, figure=figure
            )


def _row(option: Option) -> dict[str, Any]:
    text = _apart(option.text, "text") if option.text else {}
    return {
        "key": option.key,
        "right": option.right,
        "misconception": option.misconception,
        "text": option.value or "\n".join(option.accepts),
        **text,
        **_apart(option.why, "why"),
    }
