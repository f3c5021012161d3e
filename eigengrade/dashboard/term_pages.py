"""The page of the whole term, and that of one week."""

from datetime import date, timedelta
from typing import Any

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_safe

from eigengrade.courses.access import for_instructors, for_staff, in_turn
from eigengrade.courses.forms import DayField
from eigengrade.courses.models import Course, Enrollment
from eigengrade.gradebook.activities import titles
from eigengrade.gradebook.views.grade_changes import telling_who_moved
from eigengrade.web.conflicts import versioned
from eigengrade.web.forms import posted, refusals_on
from eigengrade.web.language import reader_language

from . import term


class PlanForm(forms.Form):
    plan = forms.ChoiceField(label=_("Plan"), widget=forms.RadioSelect)
    starts_on = DayField(
        label=_("First day"),
        help_text=_("Each week opens on this weekday, and is due six days later."),
    )
    is_published = forms.BooleanField(
        label=_("Published"),
        required=False,
        initial=True,
        help_text=_("Students see a week's items only once it opens."),
    )

    def __init__(self, data: Any, course: Course) -> None:
        super().__init__(
            data, initial={"starts_on": term.monday_of(timezone.localdate()) + term.WEEK}
        )
        chapters, language = course.content.chapters, reader_language()
        self.plans = {f"{c.key}/{key}": weeks for c in chapters for key, weeks in c.plans.items()}
        self.fields["plan"].choices = [  # type: ignore[attr-defined]
            (
                key,
                _("%(count)d weeks: %(titles)s")
                % {"count": len(weeks), "titles": " · ".join(w.title[language] for w in weeks)},
            )
            for key, weeks in self.plans.items()
        ]

    def clean_starts_on(self) -> date:
        day: date = self.cleaned_data["starts_on"]
        if day + timedelta(days=6) < timezone.localdate():
            raise forms.ValidationError(
                _("The first week would be over already, and count as missing.")
            )
        return day


class MoveForm(forms.Form):
    to = DayField(
        label=_("To the week of"),
        help_text=_("Any day of that week. Each time keeps its weekday and hour."),
    )
    with_later_ones = forms.BooleanField(label=_("Move all later weeks by as much"), required=False)


class CardsForm(forms.Form):
    topics = forms.MultipleChoiceField(
        label=_("Cards released in this week"), required=False, widget=forms.CheckboxSelectMultiple
    )

    def __init__(self, data: Any, course: Course, week: term.Week) -> None:
        super().__init__(data, initial={"topics": week.cards})
        with_cards = (topic for topic in course.topics.values() if topic.notes)
        self.fields["topics"].choices = [(t.key, t.title[reader_language()]) for t in with_cards]  # type: ignore[attr-defined]


@for_staff
@require_safe
def overview(request: HttpRequest, me: Enrollment) -> HttpResponse:
    context = {
        "tab": "assignments",
        "weeks": term.weeks_of(me.course).values(),
        "this_week": term.monday_of(timezone.localdate()),
        "titles": titles(me.course),
        "topics": {key: topic.title[reader_language()] for key, topic in me.course.topics.items()},
        "has_plans": any(chapter.plans for chapter in me.course.content.chapters),
    }
    return TemplateResponse(request, "dashboard/term.html", context)


@for_instructors
def plan(request: HttpRequest, me: Enrollment) -> HttpResponse:
    form = PlanForm(posted(request), me.course)
    with refusals_on(form):
        if form.is_valid():
            given = form.cleaned_data
            weeks = form.plans[given["plan"]]
            term.apply_plan(me, weeks, given["starts_on"], is_published=given["is_published"])
            return redirect("term", me.course_id)
    lead = _(
        "Each week gets readings, homework, a quiz and its cards. You can change it all later."
    )
    context = {
        "tab": "assignments",
        "title": _("Start from a ready plan"),
        "lead": lead,
        "form": form,
    }
    return TemplateResponse(request, "form.html", context | {"button": _("Add these weeks")})


@for_instructors
@in_turn
def week(request: HttpRequest, me: Enrollment, monday: str) -> HttpResponse:
    weeks = {str(day): found for day, found in term.weeks_of(me.course).items()}
    if not (found := weeks.get(monday)):
        raise Http404
    action = request.POST.get("do")
    cards = versioned(CardsForm(request.POST if action == "cards" else None, me.course, found))
    move = MoveForm(
        None if action == "cards" else posted(request), initial={"to": found.monday + term.WEEK}
    )
    with refusals_on(move):
        if cards.is_valid():
            term.set_card_releases(me, found.monday, cards.cleaned_data["topics"])
        elif move.is_valid():
            _move_or_duplicate(request, me, found, move.cleaned_data)
        if cards.is_valid() or move.is_valid():
            return redirect("term", me.course_id)
    context = {"tab": "assignments", "week": found, "move": move, "cards": cards}
    return TemplateResponse(request, "dashboard/week.html", context)


def _move_or_duplicate(
    request: HttpRequest, me: Enrollment, week: term.Week, given: dict[str, Any]
) -> None:
    weeks = (term.monday_of(given["to"]) - week.monday) // term.WEEK
    if request.POST.get("do") == "duplicate":
        term.duplicate_week(me, week.monday, weeks)
        messages.info(request, _("Students will not see it until you tick Published."))
    else:
        with telling_who_moved(request, me.course, None):
            term.move_week(me, week.monday, weeks, with_later_ones=given["with_later_ones"])
