"""An instructor's question, with a row for each of its options."""

import base64
import re
from dataclasses import replace
from decimal import Decimal
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from eigengrade.chapters import calculated, typed_answers
from eigengrade.chapters.arithmetic import BadFormula, Undefined
from eigengrade.chapters.questions import PART_KINDS, Posed, key_fault
from eigengrade.courses.markdown_fields import MarkdownField, by_language, in_both
from eigengrade.courses.models import Course
from eigengrade.formats.answers import plain
from eigengrade.web.language import reader_language
from grader.reports.messages import LANGUAGES
from quizzes.models import OwnQuestion

from .fields import plain_number
from .options import OptionForm, row_of
from .parts import parts_from, rows_for
from .tolerance import tolerance_of, with_tolerance

KIND_NAMES = {
    "single": _("Single choice"),
    "multiple": _("Multiple choice"),
    "numeric": _("Numeric"),
    "text": _("Short text"),
    "essay": _("Essay"),
    "matching": _("Matching"),
    "ordering": _("Ordering"),
    "blanks": _("Fill in the blanks"),
    "calculated": _("Calculated"),
    "description": _("Description"),
}
_KEY_FAULTS = {
    "no-key": _("Mark an answer as right."),
    "no-wrong-option": _("Add a wrong option."),
    "many-keys": _("A single choice has one right option."),
}
_REMARKS = {
    "always": _("Explanation for everyone"),
    "right": _("Remark on a right answer"),
    "partly": _("Remark on a partly right answer"),
    "wrong": _("Remark on a wrong answer"),
}
_MOST_OPTIONS, _MOST_FIGURE_BYTES = 10, 300 * 1024


class QuestionForm(forms.Form):
    prompt = MarkdownField(
        _("Question"), 5, help_text=_("Markdown, with tables, code, and math between dollar signs.")
    )
    prompt_zh = MarkdownField(
        _("Question in Chinese"),
        2,
        help_text=_("Optional, here and below, if you write in English."),
    )
    variables = forms.CharField(
        label=_("Variables, one a line"),
        max_length=100_000,
        widget=forms.Textarea({"rows": 3, "spellcheck": "false"}),
        help_text=_(
            "A range such as <code>a = 1.0..9.5</code>, a list such as <code>b = 2; 4; 8</code>, "
            "or a formula such as <code>c = sqrt(a * b)</code>. Show one with "
            "<code>&lt;&lt;a&gt;&gt;</code>."
        ),
    )
    tolerance = forms.CharField(
        label=_("Tolerance"),
        required=False,
        help_text=_("Plus or minus, bounds included."),
    )
    points = forms.DecimalField(
        label=_("Points"),
        min_value=0,
        max_value=1_000_000,
        decimal_places=7,
        required=False,
        help_text=_("Its weight among the questions of a quiz."),
    )
    keeps_order = forms.BooleanField(label=_("Keep the options in this order"), required=False)
    is_all_or_nothing = forms.BooleanField(
        label=_("All or nothing: give no partial credit"), required=False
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
        old = Posed.from_json(own.body) if own.pk else _empty(kind)
        kind = old.kind
        initial = {
            **by_language(old.prompt, "prompt"),
            "tolerance": tolerance_of(old),
            "variables": "\n".join(old.variables),
            "points": old.points,
            "keeps_order": old.keeps_order,
            "is_all_or_nothing": old.is_all_or_nothing,
            **{outcome: text["en"] for outcome, text in old.remarks.items()},
            "kept_figure": old.figure,
            "is_exam_only": own.is_exam_only,
            "is_retired": own.is_retired,
        }
        super().__init__(None if data is None else data.copy(), files, initial=initial)
        self.kind, self._old = kind, old
        self._outcomes = [*old.remarks]
        if old.is_essay or old.variables or kind in PART_KINDS:
            self._outcomes = [*dict.fromkeys(["always", *old.remarks])]
        self.fields |= {outcome: MarkdownField(_REMARKS[outcome]) for outcome in self._outcomes}
        unused = {"tolerance": kind != "numeric" or bool(old.variables), "is_retired": not own.pk}
        unused |= {"variables": not old.variables, "points": old.is_description}
        unused["keeps_order"] = not old.is_choice
        unused["is_all_or_nothing"] = kind not in ("multiple", *PART_KINDS)
        unused["no_figure"] = not (old.figure or files or self.data.get("kept_figure"))
        self.fields = {name: field for name, field in self.fields.items() if not unused.get(name)}
        catalog = course.misconceptions
        beliefs = [(key, entry.belief[reader_language()]) for key, entry in catalog.items()]
        rows = [*map(row_of, old.options), *[{}] * (_MOST_OPTIONS - len(old.options))]
        self.options: list[Any] = []
        if kind in PART_KINDS:
            self.options = rows_for(old, data)
        elif not (old.is_essay or old.is_description):
            self.options = [
                OptionForm(data, prefix=f"o{n}", initial=row, old=old, beliefs=beliefs)
                for n, row in enumerate(rows)
            ]

    def clean_tolerance(self) -> str:
        return plain_number(self.cleaned_data["tolerance"]).removeprefix("-") or "0"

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
        rows = [] if self.kind in PART_KINDS else self.options
        options = [option for row in rows if (option := row.option())]
        accepted = [] if self._old.matching else [a for option in options for a in option.accepts]
        if not (given["prompt"] or given["prompt_zh"]):
            self.add_error("prompt", _("Write the question."))
        elif len({o.key for o in options}) < len(options) or not all(
            map(typed_answers.gist, accepted)
        ):
            self.add_error(None, _("Check the answers below."))
        elif fault := key_fault(self.kind, options):
            self.add_error(None, _KEY_FAULTS[fault])
        else:
            posed = replace(self._settings(), options=options, figure=figure)
            if self.kind in PART_KINDS:
                posed = replace(posed, parts=parts_from(self._old, posed.prompt, self.options))
            if posed.variables:
                _check_formulas(posed)
            has_tolerance = "tolerance" in given
            self.posed = (
                with_tolerance(posed, self._old, given["tolerance"]) if has_tolerance else posed
            )

    def _settings(self) -> Posed:
        given = self.cleaned_data
        remarks = {name: given[name] for name in self._outcomes if given[name]}
        points = given.get("points", Decimal(0))
        return replace(
            self._old,
            variables=[*filter(None, map(str.strip, given.get("variables", "").split("\n")))],
            prompt=in_both(given, "prompt"),
            points="1" if points is None else plain(points),
            keeps_order=given.get("keeps_order", False),
            is_all_or_nothing=given.get("is_all_or_nothing", False),
            remarks={name: dict.fromkeys(LANGUAGES, text) for name, text in remarks.items()},
        )


def _empty(kind: str) -> Posed:
    if kind == "calculated":
        return Posed(kind="numeric", prompt={}, options=[], variables=["a = 1..10"])
    return Posed(kind=kind, prompt={}, options=[])


def _check_formulas(posed: Posed) -> None:
    try:
        calculated.check(posed)
    except BadFormula as bad:
        message = _("This is not a formula of the variables: %(detail)s")
        raise forms.ValidationError(message, params={"detail": str(bad)[:120]}) from None
    except Undefined:
        message = _("No values were found for which its answers are defined and distinct.")
        raise forms.ValidationError(message) from None
