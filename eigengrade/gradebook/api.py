from fractions import Fraction
from typing import Any
from uuid import UUID

from django.http import HttpResponse
from django.utils import timezone
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import generics
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response

from eigengrade.accounts.authentication import caller
from eigengrade.courses.models import STAFF, Credit, Keep, Reveal
from eigengrade.courses.selectors import enrollment_or_404, students_of
from eigengrade.courses.spreadsheets import MEDIA_TYPES
from eigengrade.web.arrival import arrived_at
from eigengrade.web.downloads import Download

from . import export
from .book import Book, Row
from .policy import Mark, Score, State, Subtotal, rounded


@extend_schema_field({"type": "string", "format": "decimal", "nullable": True})
class Rounded(s.ReadOnlyField):
    """Text with two decimals, so that no float ever holds a grade."""

    def to_representation(self, value: Fraction) -> str:
        return str(rounded(Fraction(value)))


class MarkSerializer(s.Serializer[Mark]):
    assignment = s.UUIDField(source="item.assignment_id")
    kind = s.CharField(source="item.kind")
    key = s.CharField(source="item.key")
    state = s.ChoiceField([state.value for state in State])
    points = Rounded(help_text="Null if it does not count.")
    possible = Rounded(source="item.points")
    attempts = s.IntegerField()
    days_late = s.IntegerField()
    overridden = s.BooleanField(source="is_overridden")
    comment = s.CharField()


class SubtotalSerializer(s.Serializer[Subtotal]):
    name = s.CharField(source="category.name")
    weight = Rounded(source="category.weight")
    percent = Rounded()
    dropped = s.ListField(child=s.UUIDField(), help_text="The ids of dropped assignments.")


class RowSerializer(s.Serializer[Row]):
    id = s.UUIDField(source="student.public_id")
    username = s.CharField(source="student.user.username", allow_null=True)
    student_id = s.CharField(source="student.student_id")
    name = s.CharField(source="student.name")
    email = s.CharField(source="student.email")
    section = s.CharField(source="student.section")
    total = Rounded(help_text="In percent. Null while nothing counts.")
    provisional = s.BooleanField(
        source="is_provisional", help_text="Whether work with no verdict could change the total."
    )
    categories = SubtotalSerializer(source="subtotals", many=True)
    marks = MarkSerializer(many=True)


class ItemSerializer(s.Serializer[Mark]):
    kind = s.CharField(source="item.kind")
    key = s.CharField(source="item.key")
    points = Rounded(source="item.points")
    max_attempts = s.IntegerField(
        source="item.max_attempts", allow_null=True, help_text="In place of the assignment's."
    )


class AssignmentSerializer(s.Serializer[Score]):
    id = s.UUIDField(source="assignment.id")
    title = s.CharField(source="assignment.title")
    instructions = s.SerializerMethodField(help_text="Markdown. Blank until it opens.")
    readings = s.ListField(source="assignment.readings", child=s.SlugField())
    is_exam = s.BooleanField(source="assignment.is_exam")
    opens_at = s.DateTimeField(source="terms.opens_at")
    due_at = s.DateTimeField(source="terms.due_at")
    closes_at = s.DateTimeField(source="terms.closes_at", allow_null=True)
    max_attempts = s.IntegerField(source="terms.max_attempts", allow_null=True)
    review_days = s.IntegerField(source="assignment.review_days", allow_null=True)
    minutes = s.IntegerField(source="terms.minutes", allow_null=True)
    reveal = s.ChoiceField(Reveal.values, source="assignment.reveal")
    keep = s.ChoiceField(Keep.values, source="assignment.keep")
    credit = s.ChoiceField(Credit.values, source="assignment.credit")
    late_penalty = Rounded(source="assignment.late_penalty")
    hides_suspects = s.BooleanField(source="assignment.hides_suspects")
    items = ItemSerializer(source="marks", many=True, help_text="Empty until it opens.")

    def get_instructions(self, score: Score) -> str:
        return score.assignment.instructions if score.terms.opens_at <= arrived_at() else ""


def _own_row(request: Request, course: UUID) -> Row:
    me = enrollment_or_404(caller(request), course)
    return Book(me.course, arrived_at()).own_row(me)


class OwnAssignments(generics.ListAPIView[Any]):
    """Published assignments, with the caller's own times and limits."""

    serializer_class = AssignmentSerializer

    def get_queryset(self) -> Any:
        return _own_row(self.request, self.kwargs["course"]).scores


class Grades(generics.GenericAPIView[Any]):
    @extend_schema(responses=RowSerializer)
    def get(self, request: Request, course: UUID) -> Response:
        """The caller's own grades."""
        return Response(RowSerializer(_own_row(request, course)).data)


class Gradebook(generics.GenericAPIView[Any]):
    @extend_schema(responses=RowSerializer(many=True))
    def get(self, request: Request, course: UUID) -> Response:
        """Every student's grades, for staff."""
        me = enrollment_or_404(caller(request), course, *STAFF)
        page = self.paginate_queryset(students_of(me.course).select_related("user")) or []
        rows: Any = list(Book(me.course, timezone.now()).rows(page))
        return self.get_paginated_response(RowSerializer(rows, many=True).data)


class _Download(Download):
    def _download(self, course: UUID, suffix: str) -> HttpResponse:
        me = enrollment_or_404(caller(self.request), course, *STAFF)
        return export.download(me.course, suffix)


class GradebookCSV(_Download):
    @extend_schema(responses={(200, "text/csv"): bytes})
    def get(self, request: Request, course: UUID) -> HttpResponse:
        """The whole gradebook, for staff."""
        return self._download(course, "csv")


class GradebookXLSX(_Download):
    @extend_schema(responses={(200, MEDIA_TYPES["xlsx"]): bytes})
    def get(self, request: Request, course: UUID) -> HttpResponse:
        """The whole gradebook, for staff."""
        return self._download(course, "xlsx")
