"""An instructor's pages: the list, the editor, a proof, and a version."""

import difflib
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.response import TemplateResponse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from eigengrade.chapters import copies, scaffolding
from eigengrade.courses.access import for_instructors, in_turn
from eigengrade.courses.models import Enrollment, ExerciseVersion, Role
from eigengrade.web.conflicts import versioned
from eigengrade.web.downloads import attachment
from eigengrade.web.forms import posted, refusals_on
from eigengrade.web.language import reader_language
from exercises.models import Evaluation, Proof, Status
from exercises.queue.waiting import wait_for
from grader.one_file import Finding
from grader.one_file.proof import sentence

from . import services
from .forms import PublishForm, SourceForm

_MOST_LISTED = 10
_WAIT_SECONDS = 5
_MOST_COMPARED = 2000  # Lines. Comparing can cost their square.


@for_instructors
@require_safe
def listing(request: HttpRequest, me: Enrollment) -> HttpResponse:
    versions = me.course.exercise_versions.order_by("-created_at").defer("examples", "source")
    numbered = versions.exclude(number=None)
    withdrawn = {each.key: each for each in numbered.exclude(key__in=me.course.own).reverse()}
    context = {
        "published": me.course.own_exercises.select_related("version"),
        "withdrawn": withdrawn.values(),
        "tries": me.proofs.exclude(pk__in=numbered).order_by("-created_at")[:_MOST_LISTED],
        "originals": copies.copyable(),
    }
    return _page(request, "list", context)


@for_instructors
def edit(request: HttpRequest, me: Enrollment) -> HttpResponse:
    """Starts from the template, from `?version=` or from a `?copy=` of a bundled exercise."""
    if request.method != "POST":
        return _page(request, "edit", {"form": SourceForm(initial=_starting_point(request, me))})
    form = SourceForm(request.POST, request.FILES)
    with refusals_on(form):
        if form.is_valid():
            given = form.cleaned_data
            if same := me.course.own_exercises.filter(version__source=given["source"]).first():
                messages.info(request, _("That file is published already, just as it is."))
                return redirect("exercise-version", me.course_id, same.version_id)
            started = services.start_proof(me, given["source"], given["based_on"])
            return redirect("proof", me.course_id, started.pk)
    return _page(request, "edit", {"form": form})


def _starting_point(request: HttpRequest, me: Enrollment) -> dict[str, Any]:
    if id := request.GET.get("version"):
        try:
            found = _version_or_404(me, id)
        except ValidationError:
            raise Http404 from None
        return {"source": found.source, "based_on": found.number or found.based_on}
    if slug := request.GET.get("copy"):
        if not (original := copies.copyable().get(slug)):
            raise Http404
        return {"source": copies.as_one_file(original, reader_language())}
    if "lab" in request.GET:
        return {"source": scaffolding.lab_template()}
    return {"source": scaffolding.template("column-variances")}


@for_instructors
@require_safe
def proof(request: HttpRequest, me: Enrollment, proof: UUID) -> HttpResponse:
    """Once it has failed, this is the editor again, under what is wrong."""
    found = get_object_or_404(Proof, pk=proof, enrollment__course=me.course)
    wait_for(found, _WAIT_SECONDS)
    if found.status == Status.PASSED:
        return redirect("exercise-version", me.course_id, found.pk)
    if found.is_pending:
        return _page(request, "proving", {})
    faults = [finding for finding in found.report or () if finding["is_fault"]]
    form = SourceForm(initial={"source": found.source, "based_on": found.based_on})
    return _page(request, "edit", {"form": form, "proof": found, "faults": _told(faults)})


@for_instructors
@never_cache
@in_turn
def version(request: HttpRequest, me: Enrollment, version: UUID) -> HttpResponse:
    found = _version_or_404(me, version)
    own = services.published(found)
    form = versioned(PublishForm(posted(request), me.course, own))
    with refusals_on(form):
        if form.is_valid():
            is_for_practice = form.cleaned_data["audience"] == "practice"
            services.publish(me, found, form.cleaned_data["topic"], is_for_practice=is_for_practice)
            return redirect(request.path)
    is_published = own is not None and own.version == found
    numbered = me.course.exercise_versions.filter(key=found.key).exclude(number=None)
    context = {
        "version": found,
        "own": own,
        "is_published": is_published,
        "form": form,
        "notes": _told(found.notes),
        "history": numbered.order_by("-number").defer("examples", "source"),
        "stale": is_published and _stale_work(found),
        "differences": own and _differences(own.version.source, found.source),
    }
    return _page(request, "version", context)


@for_instructors
@require_POST
def withdraw(request: HttpRequest, me: Enrollment, version: UUID) -> HttpResponse:
    if own := services.published(_version_or_404(me, version)):
        services.withdraw(me, own)
    return redirect("exercise-version", me.course_id, version)


@for_instructors
@require_safe
def download(request: HttpRequest, me: Enrollment, version: UUID) -> HttpResponse:
    found = _version_or_404(me, version)
    return attachment(found.source.encode(), f"{found.description['function']}.py")


def _page(request: HttpRequest, name: str, context: dict[str, Any]) -> HttpResponse:
    return TemplateResponse(request, f"exercises/own/{name}.html", {"tab": "authoring", **context})


def _version_or_404(me: Enrollment, id: UUID | str) -> ExerciseVersion:
    return get_object_or_404(me.course.exercise_versions, pk=id)


def _told(findings: list[Finding]) -> list[dict[str, Any]]:
    return [{**finding, "text": sentence(finding, reader_language())} for finding in findings]


def _stale_work(version: ExerciseVersion) -> int:
    """How many of students' submissions were judged by other code than this version's."""
    work = Evaluation.objects.filter(
        is_current=True,
        submission__exercise=version.content.id,
        submission__enrollment__role=Role.STUDENT,
    )
    digest = version.description["digest"]
    return work.exclude(exercise_version__description__digest=digest).count()


def _differences(old: str, new: str) -> list[str]:
    before, after = old.splitlines(), new.splitlines()
    if max(len(before), len(after)) > _MOST_COMPARED:
        return []
    return [*difflib.unified_diff(before, after, lineterm="", n=2)][2:]
