from uuid import UUID

from django.contrib import messages
from django.db.models import Count, Prefetch
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.response import TemplateResponse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from eigengrade.accounts import audit
from eigengrade.chapters.chapter import LabContent
from eigengrade.chapters.markup import excerpt
from eigengrade.courses.access import for_instructors, for_staff, in_turn
from eigengrade.courses.deadlines import Timetable, terms_for
from eigengrade.courses.models import CODE, QUIZ, Assignment, Category, Enrollment, Item
from eigengrade.courses.services import assignments as services
from eigengrade.gradebook.activities import titles
from eigengrade.gradebook.assignment_form import AssignmentForm
from eigengrade.gradebook.assignment_rules import blank_assignment
from eigengrade.gradebook.forms import CategoryForm, ExtensionForm
from eigengrade.gradebook.warnings import warnings_in
from eigengrade.web.arrival import arrived_at
from eigengrade.web.conflicts import versioned
from eigengrade.web.forms import posted
from eigengrade.web.language import reader_language
from quizzes.bank import Bank

from .grade_changes import telling_who_moved

_TAB = {"tab": "assignments"}
_MOST_PREVIEWED = 30


@for_staff
@require_safe
def assignments(request: HttpRequest, me: Enrollment) -> HttpResponse:
    items = Prefetch("items", Item.objects.filter(is_removed=False))
    listed = me.course.assignments.select_related("category").prefetch_related(items)
    counted = listed.annotate(extended=Count("extensions")).order_by("due_at", "title")
    context = {
        "assignments": [(a, terms_for(a, None)) for a in counted],
        "categories": me.course.categories.all(),
        "titles": titles(me.course),
    }
    return TemplateResponse(request, "gradebook/assignments.html", context | _TAB)


@for_instructors
@in_turn
def edit(request: HttpRequest, me: Enrollment, assignment: UUID | None = None) -> HttpResponse:
    found = (
        _assignment(me, assignment)
        if assignment
        else blank_assignment(me.course, is_exam="exam" in request.GET)
    )
    title = found.title or (_("New exam") if found.is_exam else _("New assignment"))
    form = AssignmentForm(posted(request), instance=found, course=me.course)
    if assignment:
        versioned(form)
    if form.is_valid():
        changes = audit.changes_in(form, is_new=not assignment)
        with telling_who_moved(request, me.course, found.pk):
            services.save_assignment(me, found, form.chosen(), changes)
        if not found.is_published:
            messages.info(request, _("Students will not see it until you tick Published."))
        for warning in warnings_in(me.course, arrived_at()).get(found.pk, []):
            messages.warning(request, warning)
        return _saved(request, me)
    context = {"title": title, "form": form, "id": assignment}
    return TemplateResponse(request, "gradebook/assignment.html", context | _TAB)


@for_instructors
@require_safe
def preview(request: HttpRequest, me: Enrollment, kind: str, key: str) -> HttpResponse:
    """Of an item, for the picker."""
    course, language, bank = me.course, reader_language(), Bank(me.course)
    if kind in CODE and (problem := course.problems.get(key)):
        steps = problem.steps.values() if isinstance(problem, LabContent) else ()
        text, parts = problem.statement[language], [step.title[language] for step in steps]
    elif kind == QUIZ and (quiz := bank.quizzes.get(key)):
        asked = (bank.questions[each].pose(0) for each in quiz.questions[:_MOST_PREVIEWED])
        text, parts = "", [excerpt(posed.prompt[language], 160) for posed in asked]
    else:
        text, parts = get_object_or_404(course.file_requests, key=key).instructions[language], []
    return TemplateResponse(request, "gradebook/preview.html", {"text": text, "parts": parts})


@for_instructors
@require_POST
def delete(request: HttpRequest, me: Enrollment, assignment: UUID) -> HttpResponse:
    services.delete_assignment(me, _assignment(me, assignment))
    return _saved(request, me)


@for_instructors
@in_turn
def edit_category(
    request: HttpRequest, me: Enrollment, category: UUID | None = None
) -> HttpResponse:
    found = _category(me, category) if category else Category(course=me.course)
    title = found.name or _("New category")
    form = versioned(CategoryForm(posted(request), instance=found))
    if form.is_valid():
        services.save_category(me, found, audit.changes_in(form, is_new=not category))
        return _saved(request, me)
    context = {"title": title, "form": form, "id": category}
    return TemplateResponse(request, "gradebook/category.html", context | _TAB)


@for_instructors
@require_POST
def delete_category(request: HttpRequest, me: Enrollment, category: UUID) -> HttpResponse:
    services.delete_category(me, _category(me, category))
    return _saved(request, me)


@for_staff
def extensions(request: HttpRequest, me: Enrollment, assignment: UUID) -> HttpResponse:
    found = _assignment(me, assignment)
    initial = {"enrollment": request.GET.get("student")}
    form = ExtensionForm(posted(request), assignment=found, initial=initial)
    if form.is_valid():
        with telling_who_moved(request, me.course, assignment):
            services.extend(me, form.instance, audit.changes_in(form, is_new=True)[1:])
        messages.success(request, _("Saved."))
        return redirect(request.path)
    granted = found.extensions.select_related("enrollment").order_by("enrollment__student_id")
    timetable = Timetable(me.course, None, [found])
    context = {
        "assignment": found,
        "terms": terms_for(found, None),
        "granted": [
            (extension, timetable.of(found, extension.enrollment)) for extension in granted
        ],
        "form": form,
    }
    return TemplateResponse(request, "gradebook/extensions.html", context | _TAB)


@for_staff
@require_POST
def remove_extension(
    request: HttpRequest, me: Enrollment, assignment: UUID, person: UUID
) -> HttpResponse:
    granted = _assignment(me, assignment).extensions
    with telling_who_moved(request, me.course, assignment):
        services.remove_extension(me, get_object_or_404(granted, enrollment__public_id=person))
    return redirect("extensions", me.course_id, assignment)


def _assignment(me: Enrollment, assignment: UUID) -> Assignment:
    return get_object_or_404(me.course.assignments, pk=assignment)


def _category(me: Enrollment, category: UUID) -> Category:
    return get_object_or_404(me.course.categories, pk=category)


def _saved(request: HttpRequest, me: Enrollment) -> HttpResponse:
    messages.success(request, _("Saved."))
    return redirect("assignments", me.course_id)
