from decimal import Decimal
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from eigengrade.courses.forms import DeadlineField
from eigengrade.courses.models import (
    Assignment,
    Category,
    Enrollment,
    Extension,
    Item,
)
from eigengrade.courses.selectors import students_of
from exercises.models import OwnMistake
from exercises.selectors import countable

from .activities import titles
from .policy import Mark


def _points(label: Any, least: str, **options: Any) -> forms.DecimalField:
    return forms.DecimalField(
        label=label, min_value=Decimal(least), max_digits=6, decimal_places=2, **options
    )


class CategoryForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = Category
        fields = ("name", "weight", "drop_lowest")
        help_texts = {
            "weight": _("Weights are relative, so they need not add up to 100."),
            "drop_lowest": _("A change to this or to the weight moves everyone's total at once."),
        }


class ExtensionForm(forms.ModelForm):  # type: ignore[type-arg]
    due_at = DeadlineField(label=_("New deadline"), required=False)
    closes_at = DeadlineField(
        label=_("New closing time"),
        required=False,
        help_text=_("If blank, it stays open at least until the new deadline."),
    )

    class Meta:
        model = Extension
        fields = ("enrollment", "due_at", "closes_at", "extra_attempts", "extra_minutes", "reason")

    def __init__(self, data: Any, assignment: Assignment, initial: dict[str, Any]) -> None:
        super().__init__(data, instance=Extension(assignment=assignment), initial=initial)
        self.fields["enrollment"] = forms.ModelChoiceField(
            students_of(assignment.course), label=_("Student"), to_field_name="public_id"
        )
        for name, applies in (
            ("due_at", not assignment.is_exam),
            ("closes_at", assignment.closes_at),
            (
                "extra_attempts",
                assignment.max_attempts or assignment.items.exclude(max_attempts=None),
            ),
            ("extra_minutes", assignment.minutes),
        ):
            self.fields[name].required = False
            if not applies:
                del self.fields[name]

    def clean(self) -> None:
        super().clean()
        given, assignment = self.cleaned_data, self.instance.assignment
        given |= {name: given.get(name) or 0 for name in self.fields if name.startswith("extra")}
        for name in (
            () if assignment.is_exam else ("due_at", "closes_at")
        ):  # A section may be earlier.
            if given.get(name) and given[name] <= getattr(assignment, name):
                self.add_error(name, _("This must be later than the assignment's own."))
        grants = ("due_at", "closes_at", "extra_attempts", "extra_minutes")
        if not (self.errors or any(map(given.get, grants))):
            self.add_error(None, _("Give more time or more attempts."))


class OwnMistakeForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = OwnMistake
        fields = ("title", "explanation", "hint")
        widgets = {name: forms.Textarea({"rows": 3}) for name in ("explanation", "hint")}
        help_texts = {"title": _("Students read all three as plain text, in either language.")}


class CountForm(forms.Form):
    counts = forms.BooleanField(required=False)

    def __init__(self, data: Any, student: Enrollment, item: Item) -> None:
        super().__init__(data)
        self.fields["submission"] = forms.ModelChoiceField(countable(student, item))


class OverrideForm(forms.Form):
    action = forms.ChoiceField(
        label=_("Change"),
        choices=[
            ("points", _("Set the points")),
            ("extra", _("Set the points, with extra credit")),
            ("excuse", _("Excuse this item")),
            ("excuse-all", _("Excuse the whole assignment")),
        ],
    )
    points = _points(_("Points"), "0", required=False)
    reason = forms.CharField(label=_("Reason"), max_length=500, help_text=_("Only staff see this."))
    comment = forms.CharField(
        label=_("Comment to the student"),
        max_length=2000,
        required=False,
        widget=forms.Textarea({"rows": 2}),
    )

    def __init__(self, data: Any, item: Item, others: list[Mark], **kwargs: Any) -> None:
        super().__init__(data, **kwargs)
        self._item = item
        set_by_hand = [mark for mark in others if mark.override and mark.points is not None]
        if set_by_hand and self["action"].data == "excuse-all":
            names = titles(item.assignment.course)
            listed = (names.get((m.item.kind, m.item.key), m.item.key) for m in set_by_hand)
            warning = _("This also replaces the grade and comment that staff set for %(items)s.")
            self.fields["replace"] = forms.BooleanField(
                label=_("Replace them"),
                error_messages={"required": warning % {"items": ", ".join(map(str, listed))}},
            )

    def clean(self) -> None:
        action, points = self.cleaned_data.get("action", ""), self.cleaned_data.get("points")
        if action.startswith("excuse") and points not in (None, self.initial.get("points")):
            message = _("Excused work has no points. Choose “Set the points”, or clear them.")
            self.add_error("points", message)
        elif action.startswith("excuse"):
            self.cleaned_data["points"] = None
        elif points is None and "points" not in self.errors:
            self.add_error("points", _("Give the points."))
        elif action == "points" and points and points > self._item.points:
            self.add_error("points", _("That is more than the item is worth. Is it extra credit?"))
