"""Starter notebooks, one upload for an assignment, and what `check()` and `submit()` call."""

import time
from typing import Any
from uuid import UUID

from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from drf_spectacular.authentication import TokenScheme
from drf_spectacular.utils import extend_schema
from rest_framework import generics
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response

from eigengrade.accounts import device_codes
from eigengrade.accounts.authentication import NotebookAuthentication, caller
from eigengrade.courses.models import Course
from eigengrade.courses.selectors import enrollment_or_404
from eigengrade.formats.notebooks import MEDIA_TYPE
from eigengrade.web.arrival import arrived_at
from eigengrade.web.downloads import Download
from exercises.api import described, seconds_to_wait
from exercises.models import Evaluation, Job
from exercises.queue.waiting import wait_for
from exercises.selectors import student_exercise_of
from exercises.serializers import AssignmentField, SourceField, SubmissionSerializer, WaitSerializer
from exercises.uploads import source_from_upload
from grader.intake import source_from_cells

from . import services
from .display import in_a_cell
from .starter import starter_notebook


class NotebookScheme(TokenScheme):  # type: ignore[no-untyped-call]
    target_class = "eigengrade.accounts.authentication.NotebookAuthentication"
    name, priority = "notebookAuth", 1


class ConnectionSerializer(s.Serializer[Any]):
    token = s.CharField(help_text="It works once the code is approved, on these routes alone.")
    code = s.CharField()
    address = s.URLField(help_text="Where to approve it.")
    seconds = s.IntegerField(help_text="For which it can be approved.")


class ConnectedSerializer(s.Serializer[Any]):
    name = s.CharField()


class CellsSerializer(s.Serializer[Any]):
    action = s.RegexField("^(check|submit)$")
    problems = s.ListField(child=s.SlugField(), min_length=1, max_length=100)
    cells = s.ListField(child=SourceField(), max_length=5000)
    assignment = AssignmentField(required=False, allow_null=True, help_text="As for a submission.")


class CellResultSerializer(s.Serializer[Any]):
    slug = s.SlugField()
    id = s.UUIDField(allow_null=True, help_text="Null if this one was not graded.")
    is_pending = s.BooleanField()
    text = s.CharField()
    html = s.CharField()


class CellResultsSerializer(s.Serializer[Any]):
    results = CellResultSerializer(many=True)


class UploadSerializer(s.Serializer[Any]):
    file = s.FileField(allow_empty_file=True, help_text="A notebook or a .py file.")


class HandedInSerializer(s.Serializer[Any]):
    slug = s.SlugField()
    submission = SubmissionSerializer(allow_null=True)
    remark = s.CharField(help_text="Why there is no submission, or no new one.")


class AllHandedInSerializer(s.Serializer[Any]):
    results = HandedInSerializer(many=True)


class Starter(Download):
    @extend_schema(responses={(200, MEDIA_TYPE): dict})
    def get(self, request: Request, course: UUID, slug: str) -> HttpResponse:
        """A notebook to start from, with the statement and the caller's own data."""
        me = enrollment_or_404(caller(request), course)
        return starter_notebook(request, me, [student_exercise_of(me, slug).content], None, slug)


class AssignmentStarter(Download):
    @extend_schema(responses={(200, MEDIA_TYPE): dict})
    def get(self, request: Request, course: UUID, assignment: UUID) -> HttpResponse:
        """One notebook for all of its exercises and labs."""
        me = enrollment_or_404(caller(request), course)
        found, problems = services.set_in(me, assignment, arrived_at())
        return starter_notebook(request, me, [*problems.values()], found, found.title)


class AssignmentUpload(generics.GenericAPIView[Any]):
    @extend_schema(
        parameters=[WaitSerializer],
        request={"multipart/form-data": UploadSerializer},
        responses={201: AllHandedInSerializer},
    )
    def post(self, request: Request, course: UUID, assignment: UUID) -> Response:
        """Hand in one file for each exercise and lab of the assignment that it has work on."""
        me = enrollment_or_404(caller(request), course)
        problems = [*services.set_in(me, assignment, arrived_at())[1].values()]
        file = UploadSerializer().run_validation(request.data)["file"]
        source, until = source_from_upload(file), time.monotonic() + seconds_to_wait(request)
        results = []
        outcomes = services.submit_all(me, problems, source, assignment, file)
        for problem, job, remark in outcomes:
            if isinstance(job, Evaluation):
                wait_for(job, until - time.monotonic())
            told = described(request, [job])[0] if isinstance(job, Evaluation) else None
            results.append({"slug": problem.key, "submission": told, "remark": remark})
        return Response({"results": results}, 201)


class Connections(generics.GenericAPIView[Any]):
    authentication_classes = permission_classes = ()

    @extend_schema(request=None, responses={201: ConnectionSerializer})
    def post(self, request: Request, course: UUID) -> Response:
        """Ask for a notebook's token. It is for this course, and lasts eight hours."""
        found, address = get_object_or_404(Course, pk=course), request.META["REMOTE_ADDR"]
        code, token = device_codes.request_code(found.pk, address, arrived_at())
        offer = {"token": token, "code": str(code), "seconds": device_codes.CODE_LASTS.seconds}
        return Response(offer | {"address": request.build_absolute_uri(reverse("connect"))}, 201)


class Cells(generics.GenericAPIView[Any]):
    authentication_classes = (NotebookAuthentication,)

    @extend_schema(responses=ConnectedSerializer)
    def get(self, request: Request, course: UUID) -> Response:
        """Whose token this is. Until its code is approved, the status is 401."""
        return Response({"name": enrollment_or_404(caller(request), course).name})

    @extend_schema(request=CellsSerializer, responses=CellResultsSerializer)
    def post(self, request: Request, course: UUID) -> Response:
        """Check or submit cells. Code that was just submitted is not submitted again."""
        me = enrollment_or_404(caller(request), course)
        given = CellsSerializer().run_validation(request.data)
        slugs, source = dict.fromkeys(given["problems"]), source_from_cells(given["cells"])
        problems = [student_exercise_of(me, slug).content for slug in slugs]
        if given["action"] == "check":
            outcomes = services.check_all(me, problems, source)
        else:
            outcomes = services.submit_all(me, problems, source, given.get("assignment", "default"))
        return Response({"results": [in_a_cell(request, outcome) for outcome in outcomes]})


class CellResult(generics.GenericAPIView[Any]):
    authentication_classes = (NotebookAuthentication,)

    @extend_schema(parameters=[WaitSerializer], responses=CellResultSerializer)
    def get(self, request: Request, course: UUID, id: UUID) -> Response:
        """The verdict on a check or a submission of the caller's own."""
        me = enrollment_or_404(caller(request), course)
        submitted = Evaluation.objects.filter(is_current=True, submission__enrollment=me)
        job: Job = me.runs.filter(pk=id).first() or get_object_or_404(submitted, submission=id)
        if not (problem := job.content):
            raise Http404
        wait_for(job, seconds_to_wait(request))
        return Response(in_a_cell(request, services.Outcome(me.course.worded(problem), job)))
