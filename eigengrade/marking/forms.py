from decimal import Decimal
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from eigengrade.courses.markdown_fields import MarkdownField, by_language, in_both
from eigengrade.courses.models import Course
from eigengrade.web.language import reader_language

from .models import HandMark, Rubric, RubricLine


def _points(label: Any, least: Decimal, rubric: Rubric, **options: Any) -> forms.DecimalField:
    bounds: dict[str, Any] = {"min_value": least, "max_value": rubric.out_of, "decimal_places": 2}
    return forms.DecimalField(label=label, **bounds, **options)


class LineForm(forms.Form):
    text = MarkdownField(
        _("Line of the rubric"), 2, help_text=_("Students read it with their mark.")
    )
    text_zh = MarkdownField(
        _("The same in Chinese"), 2, help_text=_("If blank, everyone reads the one text.")
    )

    def __init__(self, data: Any, course: Course, line: RubricLine) -> None:
        initial = by_language(line.text or {}, "text")
        super().__init__(
            data, initial=initial | {"costs": line.costs, "misconception": line.misconception}
        )
        self._line = line
        beliefs = [
            (key, each.belief[reader_language()]) for key, each in course.misconceptions.items()
        ]
        self.fields["costs"] = _points(_("Points off"), Decimal(0), line.rubric)
        self.fields["misconception"] = forms.ChoiceField(
            label=_("Misconception behind it"),
            choices=[("", "—"), *beliefs],
            required=False,
            help_text=_("Once marks are released, it reaches the student's cards and Insight."),
        )

    def clean(self) -> None:
        if not (self.errors or any(in_both(self.cleaned_data, "text").values())):
            self.add_error("text", _("Write this in at least one language."))

    def line(self) -> RubricLine:
        line, given = self._line, self.cleaned_data
        line.text, line.costs = in_both(given, "text"), given["costs"]
        line.misconception = given["misconception"]
        return line


class MarkForm(forms.Form):
    comment = forms.CharField(
        label=_("Comment to the student"),
        max_length=2000,
        required=False,
        widget=forms.Textarea({"rows": 2}),
    )
    new_line = MarkdownField(_("A new line for the rubric"))

    def __init__(self, data: Any, mark: HandMark) -> None:
        initial = {"comment": mark.comment, "adjustment": mark.adjustment or None}
        super().__init__(data, initial=initial | {"lines": [line.pk for line in mark.applied]})
        rubric = mark.rubric
        self.fields["lines"] = forms.TypedMultipleChoiceField(
            label=_("Rubric"),
            choices=[(line.pk, str(line)) for line in rubric.lines.all()],
            coerce=int,
            required=False,
        )
        self.fields["adjustment"] = _points(
            _("Points more or less"), -rubric.out_of, rubric, required=False
        )
        self.fields["new_costs"] = _points(_("Points off"), Decimal(0), rubric, required=False)

    def clean(self) -> None:
        given = self.cleaned_data
        if self.errors:
            return
        if bool(given["new_line"]) != (given["new_costs"] is not None):
            self.add_error(None, _("A new line needs both its text and its points."))
        elif not (given["lines"] or given["new_line"] or given["adjustment"]):
            self.add_error(
                None, _("Tick at least one line, so that no answer is passed by accident.")
            )
