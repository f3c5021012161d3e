"""A question's rubric with the marks that it has given, and the form for one of its lines."""

from collections import Counter
from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.response import TemplateResponse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from eigengrade.accounts import audit
from eigengrade.courses.access import for_staff, in_turn
from eigengrade.courses.models import Enrollment
from eigengrade.marking import rubrics
from eigengrade.marking.forms import LineForm
from eigengrade.marking.models import Rubric, RubricLine
from eigengrade.web.conflicts import versioned
from eigengrade.web.forms import posted, refusals_on

from .grade_changes import telling_who_moved
from .marking import items_to_mark, queue_or_404

_PAGE = 50


@for_staff
@require_safe
@never_cache
def rubric(request: HttpRequest, me: Enrollment, item: int, question: str) -> HttpResponse:
    found = get_object_or_404(items_to_mark(me), pk=item)
    queue = queue_or_404(me, found, question)
    rubric = rubrics.rubric_for(found, queue.question)
    marks = rubric.marks.filter(marked_at__isnull=False).order_by("-marked_at")
    uses = Counter(line for lines in marks.values_list("lines", flat=True) for line in lines)
    listed = marks.select_related("enrollment", "marker").prefetch_related("rubric__lines")
    context = {
        "tab": "marking",
        "item": found,
        "queue": queue,
        "rubric": rubric,
        "lines": [
            (line, uses[line.pk], me.course.misconceptions.get(line.misconception))
            for line in rubric.lines.all()
        ],
        "page": Paginator(listed, _PAGE).get_page(request.GET.get("page")),
    }
    return TemplateResponse(request, "gradebook/marking/rubric.html", context)


@for_staff
@in_turn
def edit_line(request: HttpRequest, me: Enrollment, rubric: UUID, line: int = 0) -> HttpResponse:
    owner = get_object_or_404(Rubric, pk=rubric, item__assignment__course=me.course)
    found = get_object_or_404(owner.lines, pk=line) if line else RubricLine(rubric=owner)
    form = versioned(LineForm(posted(request), me.course, found))
    is_deleted = line and "delete" in request.POST
    with refusals_on(form):
        if is_deleted or form.is_valid():
            with telling_who_moved(request, me.course, owner.item.assignment_id):
                if is_deleted:
                    rubrics.delete_line(me, found)
                else:
                    rubrics.save_line(me, form.line(), audit.changes_in(form, is_new=not line))
            messages.success(request, _("Saved."))
            return redirect("rubric", me.course_id, owner.item_id, owner.question)
    context = {
        "tab": "marking",
        "title": _("Line of the rubric"),
        "lead": _("A change reaches every mark that has this line."),
        "form": form,
        "line": line,
    }
    return TemplateResponse(request, "gradebook/marking/line.html", context)
