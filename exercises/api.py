from collections.abc import Sequence
from typing import Any
from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework import generics
from rest_framework.request import Request
from rest_framework.response import Response

from eigengrade.accounts.authentication import caller
from eigengrade.courses.models import LAB, Role
from eigengrade.courses.selectors import enrollment_or_404
from eigengrade.web.arrival import arrived_at
from eigengrade.web.idempotency import IDEMPOTENCY_KEY, idempotency_key
from grader.reports.report import Json

from . import selectors, services
from .models import Evaluation
from .own.api import ExerciseFileSerializer, PublishedSerializer, prove_and_publish
from .queue.waiting import wait_for
from .reports import Reports
from .serializers import (
    ExerciseSerializer,
    HandInSerializer,
    LabSerializer,
    SubmissionSerializer,
    WaitSerializer,
)
from .uploads import keep_notebook

# Shared, since building their fields costs more than using them.
_DESCRIBER, _WAIT = SubmissionSerializer(), WaitSerializer()


class Exercises(generics.ListAPIView[Any]):
    """The course's exercises in teaching order, with the caller's progress."""

    serializer_class = ExerciseSerializer

    def get_queryset(self) -> Any:
        enrollment = enrollment_or_404(caller(self.request), self.kwargs["course"])
        return list(selectors.progress(enrollment).values())

    @extend_schema(request=ExerciseFileSerializer, responses={201: PublishedSerializer})
    def post(self, request: Request, course: UUID) -> Response:
        """For an instructor: prove an exercise or a lab, and publish it or its next version."""
        me = enrollment_or_404(caller(request), course, Role.INSTRUCTOR)
        return Response(PublishedSerializer(prove_and_publish(me, request.data)).data, 201)


class Labs(generics.ListAPIView[Any]):
    """The course's labs in teaching order, with the caller's progress in their checked steps."""

    serializer_class = LabSerializer

    def get_queryset(self) -> Any:
        enrollment = enrollment_or_404(caller(self.request), self.kwargs["course"])
        return list(selectors.progress(enrollment, LAB).values())


class Submissions(generics.GenericAPIView[Evaluation]):
    @extend_schema(responses=SubmissionSerializer(many=True))
    def get(self, request: Request, course: UUID, slug: str) -> Response:
        """The caller's submissions to this exercise, newest first."""
        history = selectors.own_history_or_404(caller(request), course, slug)
        page = self.paginate_queryset(history) or []
        return self.get_paginated_response(described(request, page))

    @extend_schema(
        parameters=[WaitSerializer, IDEMPOTENCY_KEY],
        request=HandInSerializer,
        responses={201: SubmissionSerializer, 200: SubmissionSerializer},
    )
    def post(self, request: Request, course: UUID, slug: str) -> Response:
        """Hand in code, and optionally wait for its verdict."""
        student_exercise = selectors.student_exercise_or_404(caller(request), course, slug)
        wait, key = seconds_to_wait(request), idempotency_key(request)
        hand_in = HandInSerializer(data=request.data)
        hand_in.is_valid(raise_exception=True)
        code, assignment = (
            hand_in.validated_data["code"],
            hand_in.validated_data.get("assignment", "default"),
        )
        student, file = student_exercise.enrollment, hand_in.validated_data.get("file")
        evaluation, is_new = services.submit(
            student,
            student_exercise.content,
            code,
            key,
            assignment,
            notebook=keep_notebook(student, file) if file else None,
        )
        wait_for(evaluation, wait)
        return Response(described(request, [evaluation])[0], 201 if is_new else 200)


class Submission(generics.GenericAPIView[Evaluation]):
    @extend_schema(parameters=[WaitSerializer], responses=SubmissionSerializer)
    def get(self, request: Request, id: UUID) -> Response:
        """A submission with its report, for its author or the staff of its course."""
        evaluation = selectors.evaluation_or_404(caller(request), id)
        wait_for(evaluation, seconds_to_wait(request))
        services.ask_for_explanation(evaluation)
        return Response(described(request, [evaluation])[0])


def seconds_to_wait(request: Request) -> float:
    return float(_WAIT.to_internal_value(request.query_params)["wait"])


def described(request: Request, evaluations: Sequence[Evaluation]) -> list[Json]:
    """They are all one student's, at one exercise."""
    if not evaluations:
        return []
    reports = Reports(caller(request), evaluations[0].submission, arrived_at())
    return [_DESCRIBER.to_representation(_facts(each) | reports.of(each)) for each in evaluations]


def _facts(evaluation: Evaluation) -> Json:
    submission = evaluation.submission
    return {
        "id": submission.id,
        "exercise": submission.slug,
        "assignment": submission.assignment_id,
        "counts_for": submission.counts_for,
        "received_at": submission.received_at,
        "code": submission.code,
    }
