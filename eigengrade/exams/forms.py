from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from eigengrade.courses.forms import DeadlineField, TimeField
from eigengrade.courses.models import Assignment, Course, SectionTimes
from eigengrade.courses.selectors import sections_of, students_of


class MinutesForm(forms.Form):
    minutes = forms.IntegerField(label=_("Extra minutes"), min_value=1, max_value=600, initial=10)

    def __init__(self, data: Any, course: Course) -> None:
        super().__init__(data)
        self.fields["student"] = forms.ModelChoiceField(
            students_of(course),
            label=_("For"),
            to_field_name="public_id",
            required=False,
            empty_label=_("Everyone"),
        )


class SectionTimesForm(forms.ModelForm):  # type: ignore[type-arg]
    opens_at = TimeField(label=_("Opens"))
    closes_at = DeadlineField(label=_("Closes"))

    class Meta:
        model = SectionTimes
        fields = ("section", "opens_at", "closes_at")

    def __init__(self, data: Any, exam: Assignment) -> None:
        times = {"opens_at": exam.opens_at, "closes_at": exam.closes_at}
        super().__init__(data, instance=SectionTimes(assignment=exam), initial=times)
        choices = [(section, section) for section in sections_of(exam.course)]
        self.fields["section"] = forms.ChoiceField(label=_("Section"), choices=choices)

    def clean(self) -> None:
        if not self.errors and self.cleaned_data["closes_at"] < self.cleaned_data["opens_at"]:
            self.add_error("closes_at", _("It cannot be due before it opens."))
