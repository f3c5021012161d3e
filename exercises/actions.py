"""What the workbench's buttons post to. A refusal changes nothing."""

from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.http import require_POST

from eigengrade.courses.access import for_members
from eigengrade.courses.destinations import posted_assignment
from eigengrade.courses.models import Enrollment
from grader.intake import Refusal, source_from_text

from . import drafts, services
from .models import Draft
from .results import render_result
from .selectors import student_exercise_of
from .uploads import keep_notebook, own_notebook, source_from_upload

_FIRST_WAIT_SECONDS = 1  # Most verdicts come with the answer. The page asks again for the rest.


@for_members
@require_POST
def save_draft(request: HttpRequest, me: Enrollment, slug: str) -> HttpResponse:
    """Answers with the newer draft, if there is one that the editor has not seen."""
    exercise = student_exercise_of(me, slug).exercise
    code = source_from_text(request.POST.get("code", ""), allow_empty=True)
    version, started_from = request.POST.get("version", ""), request.POST.get("started_from", "")
    if version and not Draft.VERSION.fullmatch(version):
        raise BadRequest
    if newer := drafts.save_draft(me, exercise, code, version, started_from):
        return JsonResponse({"code": newer.code, "version": newer.version}, status=409)
    return HttpResponse(status=204)


@for_members
@require_POST
def upload(request: HttpRequest, me: Enrollment, slug: str) -> HttpResponse:
    """Gives the file's source to the editor, where the student can still undo or change it."""
    student_exercise_of(me, slug)
    if not (files := request.FILES.getlist("file")):
        raise Refusal("empty")
    code, notebook = source_from_upload(files[0]), keep_notebook(me, files[0])
    return JsonResponse({"code": code, "notebook": notebook.pk if notebook else ""})


@for_members
@require_POST
def run(request: HttpRequest, me: Enrollment, slug: str) -> HttpResponse:
    content = student_exercise_of(me, slug).content
    job = services.start_run(me, content, source_from_text(request.POST.get("code", "")))
    return render_result(request, job, _FIRST_WAIT_SECONDS)


@for_members
@require_POST
def submit(request: HttpRequest, me: Enrollment, slug: str) -> HttpResponse:
    content, sent = student_exercise_of(me, slug).content, request.POST
    evaluation, is_new = services.submit_if_changed(
        me,
        content,
        source_from_text(sent.get("code", "")),
        posted_assignment(request),
        again=sent.get("again", ""),
        notebook=own_notebook(me, sent.get("notebook", "")),
    )
    return render_result(request, evaluation, _FIRST_WAIT_SECONDS, is_repeat=not is_new)
