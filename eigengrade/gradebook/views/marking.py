"""Staff mark one question at a time, across the class."""

from decimal import Decimal
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.response import TemplateResponse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from eigengrade.courses.access import for_instructors, for_staff, in_turn
from eigengrade.courses.models import Enrollment, Item
from eigengrade.gradebook.activities import titles
from eigengrade.gradebook.marking_queue import BY_HAND, Queue, answer_of, question_of, queues_of
from eigengrade.marking import rubrics, services
from eigengrade.marking.forms import MarkForm
from eigengrade.marking.models import HandMark, Rubric, RubricLine
from eigengrade.web.conflicts import versioned
from eigengrade.web.forms import posted, refusals_on
from grader.reports.messages import LANGUAGES

_OPTIONS = {
    "release": {"are_marks_released": True},
    "withdraw": {"are_marks_released": False},
    "hide": {"hides_names": True},
    "show": {"hides_names": False},
}


def items_to_mark(me: Enrollment) -> QuerySet[Item]:
    """Of assignments that are not published too, so that a rubric can be made ready."""
    items = Item.objects.filter(assignment__course=me.course, kind__in=BY_HAND, is_removed=False)
    return items.select_related("assignment").order_by(
        "-assignment__due_at", "assignment", "position"
    )


def queue_or_404(me: Enrollment, item: Item, question: str) -> Queue:
    if not (queue := queues_of(me.course, [item]).get(item, {}).get(question)):
        raise Http404
    return queue


@for_staff
@require_safe
@never_cache
def overview(request: HttpRequest, me: Enrollment) -> HttpResponse:
    queues = queues_of(me.course, list(items_to_mark(me)))
    rows = [(item, q.values(), sum(each.left for each in q.values())) for item, q in queues.items()]
    context = {"tab": "marking", "rows": rows, "titles": titles(me.course)}
    return TemplateResponse(request, "gradebook/marking/overview.html", context)


@for_instructors
@require_POST
def options(request: HttpRequest, me: Enrollment, item: int) -> HttpResponse:
    found = get_object_or_404(items_to_mark(me), pk=item)
    if not (chosen := _OPTIONS.get(request.POST.get("do", ""))):
        raise BadRequest
    services.set_options(me, found, **chosen)
    return redirect("marking", me.course_id)


@for_staff
@require_POST
def start(request: HttpRequest, me: Enrollment, item: int, question: str) -> HttpResponse:
    found = get_object_or_404(items_to_mark(me), pk=item)
    queue = queue_or_404(me, found, question)
    return _on_to_the_next(request, me, rubrics.rubric_for(found, queue.question), queue)


@for_staff
@never_cache
@in_turn
def mark(request: HttpRequest, me: Enrollment, mark: UUID) -> HttpResponse:
    marks = HandMark.objects.filter(rubric__item__assignment__course=me.course)
    found = get_object_or_404(marks.select_related("rubric__item__assignment"), pk=mark)
    rubric, item, now = found.rubric, found.rubric.item, timezone.now()
    form = versioned(MarkForm(posted(request), found))
    with refusals_on(form):
        if "skip" in request.POST:
            services.put_back(me, found, now)
        elif form.is_valid():
            _save(me, found, form.cleaned_data)
        if "skip" in request.POST or form.is_valid():
            return _on_to_the_next(request, me, rubric, _queue(me, rubric), after=found)
    earlier = rubric.marks.filter(marker=me.user_id, marked_at__lt=found.marked_at or now)
    ticked = set(map(str, form["lines"].value() or ()))
    context = {
        "tab": "marking",
        "mark": found,
        "item": item,
        "queue": _queue(me, rubric),
        "answer": answer_of(item, found.source, rubric.question, found.digest),
        "form": form,
        "lines": [(line, str(line.pk) in ticked) for line in rubric.lines.all()],
        "previous": earlier.order_by("marked_at").last(),
        "is_held": services.is_held_by_another(found, me, now),
    }
    return TemplateResponse(request, "gradebook/marking/mark.html", context)


def _queue(me: Enrollment, rubric: Rubric) -> Queue:
    queue = queues_of(me.course, [rubric.item]).get(rubric.item, {}).get(rubric.question)
    return queue or Queue(question_of(me.course, rubric.item, rubric.question))


@transaction.atomic
def _save(me: Enrollment, mark: HandMark, given: dict[str, Any]) -> None:
    lines = given["lines"]
    if given["new_line"]:
        text = dict.fromkeys(LANGUAGES, given["new_line"])
        line = RubricLine(rubric=mark.rubric, text=text, costs=given["new_costs"])
        rubrics.save_line(me, line, [(gettext_lazy("Line of the rubric"), "", str(line))])
        lines = [*lines, line.pk]
    adjustment = given["adjustment"] or Decimal(0)
    services.save_mark(me, mark, lines, adjustment, given["comment"], timezone.now())


def _on_to_the_next(
    request: HttpRequest,
    me: Enrollment,
    rubric: Rubric,
    queue: Queue,
    after: HandMark | None = None,
) -> HttpResponse:
    """Round the queue from where they are, so that an answer which was skipped comes last."""
    keys = [each[:2] for each in queue.answers]
    here = (after.enrollment_id, after.digest) if after else None
    place = keys.index(here) + 1 if here in keys else 0
    ordered = queue.answers[place:] + queue.answers[:place]
    if taken := services.take_next(me, rubric, ordered, timezone.now()):
        return redirect("mark-answer", me.course_id, taken.pk)
    if queue.left:
        messages.info(request, _("Others are marking all the answers that are left."))
    else:
        messages.success(request, _("No answer to this question is waiting for a mark."))
    return redirect("marking", me.course_id)
