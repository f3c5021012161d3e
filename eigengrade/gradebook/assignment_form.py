"""The form of an assignment or an exam, with a row for each item that could be set."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from eigengrade.courses.forms import DeadlineField, TimeField
from eigengrade.courses.markdown_fields import MarkdownField
from eigengrade.courses.models import CARDS, QUIZ, Assignment, Course, Item
from eigengrade.web.language import reader_language

from .activities import titles
from .assignment_rules import faults_in

POOLS = "ABCDEFGH"

_NOT_OF_AN_EXAM = ("due_at", "late_penalty", "review_days", "readings")


@dataclass(frozen=True)
class Offer:
    kind: str
    key: str
    topic: str
    difficulty: int | None
    fields: list[forms.BoundField]  # Its points, its attempts and, in an exam, its pool.


class AssignmentForm(forms.ModelForm):  # type: ignore[type-arg]
    opens_at = TimeField(label=_("Opens"))
    due_at = DeadlineField(label=_("Due"))
    closes_at = DeadlineField(
        label=_("Closes"), required=False, help_text=_("If blank, late work is always taken.")
    )
    instructions = MarkdownField(_("Instructions"), 3)
    readings = forms.MultipleChoiceField(
        label=_("Readings"), required=False, widget=forms.CheckboxSelectMultiple
    )

    class Meta:
        model = Assignment
        fields = (
            *("title", "category", "is_published", "opens_at", "due_at", "closes_at"),
            *("minutes", "access_code", "keep", "credit", "late_penalty", "max_attempts"),
            *("reveal", "review_days", "hides_suspects", "hides_hints", "instructions", "readings"),
        )
        help_texts = {
            "is_published": _("If not, students do not see it, and it does not count."),
            "credit": _("For exercises. Labs and quizzes always earn their share."),
            "minutes": _("For each attempt at a quiz."),
            "access_code": _("Optional. Tell it to those who are in the room."),
            "reveal": _("For quizzes. The score is always shown."),
            "review_days": _("Reviews count from the opening to the deadline."),
            "late_penalty": _("Taken off what the attempt earned, for each day begun."),
            "max_attempts": _("Blank for no limit. A limit stops practice until it closes."),
            "hides_suspects": _("For code. While it is open, practice hides them too."),
        }

    def __init__(self, *args: Any, course: Course, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._course, is_exam = course, self.instance.is_exam
        self.fields["category"] = forms.ModelChoiceField(
            course.categories.all(), label=_("Category"), empty_label=None
        )
        lessons = [(k, t.title[reader_language()]) for k, t in course.topics.items() if t.lesson]
        self.fields["readings"].choices = lessons  # type: ignore[attr-defined]
        for name in _NOT_OF_AN_EXAM if is_exam else ["access_code"]:
            del self.fields[name]
        if is_exam:
            self.fields["minutes"].help_text = _(
                "One clock for all of it, from each student's own start."
            )
            self.fields["closes_at"].help_text = _("Every clock stops then, but for extra time.")
            self.fields["minutes"].required = self.fields["closes_at"].required = True
        self._own = list(self.fields)
        live = Item.objects.filter(assignment=self.instance.pk, is_removed=False)
        chosen, offered = {(item.kind, item.key): item for item in live}, titles(course)
        self._items = [key for key in {**chosen, **offered} if not (is_exam and key[0] == CARDS)]
        for kind, key in self._items:
            title = offered.get((kind, key), key)
            self._add_row(f"{kind}:{key}", title, chosen.get((kind, key)) or Item())

    def _add_row(self, name: str, title: str, item: Item) -> None:
        self.fields[name] = forms.DecimalField(
            label=title,
            min_value=Decimal("0.01"),
            max_digits=6,
            decimal_places=2,
            required=False,
            initial=item.points,
        )
        self.fields[f"attempts:{name}"] = forms.IntegerField(
            label=f"{title} · {_('Attempts')}",
            min_value=1,
            max_value=999,
            required=False,
            initial=item.max_attempts,
        )
        if self.instance.is_exam:
            self.fields[f"pool:{name}"] = forms.ChoiceField(
                label=f"{title} · {_('Pool')}",
                choices=[("", "—"), *zip(POOLS, POOLS, strict=True)],
                required=False,
                initial=item.pool,
            )

    def terms(self) -> list[forms.BoundField]:
        return [self[name] for name in self._own if name not in ("instructions", "readings")]

    def offers(self) -> list[Offer]:
        """Those that it has come first."""
        topics, problems = self._course.topics, self._course.problems
        placed = {each.key: key for key, topic in topics.items() for each in topic.problems}
        found = []
        for kind, key in self._items:
            names = (f"{start}{kind}:{key}" for start in ("", "attempts:", "pool:"))
            fields = [self[name] for name in names if name in self.fields]
            problem = problems.get(key) if kind != QUIZ else None
            topic = placed.get(key, "") if problem else key
            found.append(Offer(kind, key, topic, problem.difficulty if problem else None, fields))
        return found

    def chosen(self) -> list[Item]:
        given = self.cleaned_data
        return [
            Item(
                kind=kind,
                key=key,
                points=points,
                max_attempts=given.get(f"attempts:{kind}:{key}"),
                pool=given.get(f"pool:{kind}:{key}", ""),
            )
            for kind, key in self._items
            if (points := given.get(f"{kind}:{key}"))
        ]

    def _post_clean(self) -> None:
        """Only here does the instance have what was typed."""
        super()._post_clean()  # type: ignore[misc]
        if self.errors:
            return
        self.instance.readings = self.cleaned_data.get("readings", [])
        if self.instance.is_exam:
            self.instance.due_at = self.instance.closes_at
        for field, message in list(faults_in(self.instance, self.chosen())):
            self.add_error(field, message)
