from datetime import date, datetime
from functools import cache
from typing import Any
from zoneinfo import available_timezones

from django import forms
from django.utils.translation import gettext_lazy as _

from eigengrade.chapters.library import chapters
from eigengrade.web.language import reader_language

from .models import Chapter, Course, Enrollment
from .roster.columns import tidy

_YEARS = range(2000, 2200)


@cache
def zones() -> list[tuple[str, str]]:
    places = (name for name in available_timezones() if "/" in name and name[:4] != "Etc/")
    return [(name, name) for name in ["UTC", *sorted(places)]]


class TimeField(forms.DateTimeField):
    """A minute in the course's zone. One that the clocks skip or repeat is refused."""

    widget = forms.DateTimeInput({"type": "datetime-local"}, "%Y-%m-%dT%H:%M")

    def to_python(self, value: Any) -> datetime | None:
        moment = super().to_python(value)
        if moment and moment.year not in _YEARS:
            raise forms.ValidationError(_("Check the year."))
        return moment


class DeadlineField(TimeField):
    """Includes the whole of its minute: work that arrives at 23:59:30 meets a deadline of 23:59."""

    def to_python(self, value: Any) -> datetime | None:
        moment = super().to_python(value)
        return moment and moment.replace(second=59, microsecond=999_999)


class DayField(forms.DateField):
    widget = forms.DateInput({"type": "date"}, "%Y-%m-%d")

    def validate(self, value: date | None) -> None:
        super().validate(value)
        if value and value.year not in _YEARS:
            raise forms.ValidationError(_("Check the year."))


class CourseForm(forms.ModelForm):  # type: ignore[type-arg]
    time_zone = forms.ChoiceField(
        label=_("Time zone"), choices=zones, help_text=_("All times are set and shown in it.")
    )
    exam_date = DayField(
        label=_("Exam date"), required=False, help_text=_("Optional. Flashcards are paced to it.")
    )

    class Meta:
        model = Course
        fields: tuple[str, ...] = ("title", "time_zone", "exam_date")


class SettingsForm(CourseForm):
    """Asks what becomes of the assignments' times, once another zone has been chosen."""

    times = forms.ChoiceField(
        label=_("Times of assignments"),
        choices=[
            ("", "—"),
            ("clock", _("Keep the clock times: 23:59 stays 23:59")),
            ("moment", _("Keep the moments: the clock times change")),
        ],
        help_text=_("No time moves out of the past or into it, so no mark changes."),
        error_messages={"required": _("The time zone changes. Choose what happens to deadlines.")},
    )
    field_order = ("title", "time_zone", "times")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if not (
            self.is_bound
            and "time_zone" in self.changed_data
            and self.instance.assignments.exists()
        ):
            del self.fields["times"]


class NewCourseForm(CourseForm):
    chapter = forms.TypedChoiceField(
        label=_("Chapter"),
        choices=lambda: [(key, c.title[reader_language()]) for key, c in chapters().items()],
        coerce=lambda key: Chapter.objects.get(key=key),
    )

    class Meta(CourseForm.Meta):
        fields = ("title", "chapter", "time_zone", "exam_date")


class PersonForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = Enrollment
        fields = ("name", "student_id", "email", "section", "role", "time_factor")
        help_texts = {"role": _("Assistants see all work, grant extensions and set grades.")}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["time_factor"].required = False

    def clean_time_factor(self) -> Any:
        return self.cleaned_data["time_factor"] or 1


class CodeForm(forms.Form):
    code = forms.CharField(label=_("Join code"), max_length=40)

    def clean_code(self) -> str:
        code = "".join(filter(str.isalnum, tidy(self.cleaned_data["code"]))).upper()
        if not (code and Course.objects.filter(join_code=code).exists()):
            raise forms.ValidationError(_("No course has that code."))
        return code


class ApplicantForm(forms.Form):
    student_id = forms.CharField(label=_("Student ID"), max_length=64)
    name = forms.CharField(label=_("Name"), max_length=150)
    email = forms.EmailField(
        label=_("Email"), max_length=254, required=False, help_text=_("As on the class roster.")
    )

    def __init__(self, *args: Any, sections: list[str], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        choices = [(section, section) for section in ["", *sections]]
        self.fields["section"] = forms.ChoiceField(
            label=_("Section"),
            required=False,
            choices=choices,
            widget=forms.Select if sections else forms.HiddenInput,
        )

    def clean_student_id(self) -> str:
        return tidy(self.cleaned_data["student_id"])
