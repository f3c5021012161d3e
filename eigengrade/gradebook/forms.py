from decimal import Decimal
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from eigengrade.courses.forms import DeadlineField, TimeField
from eigengrade.courses.models import (
    CARDS,
    QUIZ,
    Assignment,
    Category,
    Course,
    Enrollment,
    Extension,
    Item,
)
from eigengrade.courses.selectors import students_of
from exercises.models import OwnMistake
from exercises.selectors import countable
from flashcards.scores import DAY_STARTS_AT

from .activities import titles
from .policy import Mark


def _points(label: Any, least: str, **options: Any) -> forms.DecimalField:
    return forms.DecimalField(
        label=label, min_value=Decimal(least), max_digits=6, decimal_places=2, **options
    )


class AssignmentForm(forms.ModelForm):  # type: ignore[type-arg]
    opens_at = TimeField(label=_("Opens"))
    due_at = DeadlineField(label=_("Due"))
    closes_at = DeadlineField(
        label=_("Closes"), required=False, help_text=_("If blank, late work is always taken.")
    )

    class Meta:
        model = Assignment
        fields = (
            *("title", "category", "is_published", "opens_at", "due_at", "closes_at"),
            *("keep", "credit", "late_penalty", "max_attempts", "minutes", "reveal"),
            "review_days",
            "hides_suspects",
        )
        help_texts = {
            "is_published": _("If not, students do not see it, and it does not count."),
            "credit": _("For exercises. Labs and quizzes always earn their share."),
            "minutes": _("For each attempt at a quiz."),
            "reveal": _("For quizzes. The score is always shown."),
            "review_days": _("Reviews count from the opening to the deadline."),
            "late_penalty": _("Taken off what the attempt earned, for each day begun."),
            "max_attempts": _("Blank for no limit. A limit stops practice until it closes."),
            "hides_suspects": _("For code. While it is open, practice hides them too."),
        }

    def __init__(self, *args: Any, course: Course, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["category"] = forms.ModelChoiceField(
            course.categories.all(), label=_("Category"), empty_label=None
        )
        live = Item.objects.filter(assignment=self.instance.pk, is_removed=False)
        points = {(item.kind, item.key): item.points for item in live}
        offered = titles(course)
        self._items = {f"{kind}:{key}": (kind, key) for kind, key in [*offered, *points]}
        for name, item in self._items.items():
            title = offered.get(item, item[1])
            self.fields[name] = _points(title, "0.01", required=False, initial=points.get(item))

    def terms(self) -> list[forms.BoundField]:
        return [self[name] for name in self.Meta.fields]

    def items(self) -> list[forms.BoundField]:
        return [self[name] for name in self._items]

    def points(self) -> dict[tuple[str, str], Decimal]:
        given = self.cleaned_data
        return {item: given[name] for name, item in self._items.items() if given.get(name)}

    def clean(self) -> None:
        super().clean()
        opens, due, closes = map(self.cleaned_data.get, ("opens_at", "due_at", "closes_at"))
        if opens and due and due < opens:
            self.add_error("due_at", _("It cannot be due before it opens."))
        if due and closes and closes < due:
            self.add_error("closes_at", _("It cannot close before it is due."))
        if any(kind == QUIZ for kind, _key in self.points()) and not (closes or self.errors):
            message = _("A quiz needs one, since its questions cannot be practiced until then.")
            self.add_error("closes_at", message)
        if any(kind == CARDS for kind, _key in self.points()) and opens and due and not self.errors:
            most = max(0, (due - DAY_STARTS_AT).toordinal() - opens.toordinal()) + 1
            if not 0 < (self.cleaned_data["review_days"] or 0) <= most:
                message = _("To give points for card review, ask for 1 to %(count)d days.")
                self.add_error("review_days", message % {"count": most})
        if not self.points() and not self.errors.keys() & self._items.keys():
            self.add_error(None, _("Give points to at least one item."))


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
            ("closes_at", assignment.closes_at),
            ("extra_attempts", assignment.max_attempts),
            ("extra_minutes", assignment.minutes),
        ):
            self.fields[name].required = False
            if not applies:
                del self.fields[name]

    def clean(self) -> None:
        super().clean()
        given, assignment = self.cleaned_data, self.instance.assignment
        given |= {name: given.get(name) or 0 for name in self.fields if name.startswith("extra")}
        for name in ("due_at", "closes_at"):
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
