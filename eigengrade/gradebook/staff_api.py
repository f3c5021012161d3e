"""Staff set assignments, extensions and grades. The same rules and services as the pages'."""

from decimal import Decimal
from typing import Any
from uuid import UUID

from django import forms
from django.db import transaction
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import generics
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response

from eigengrade.accounts.audit import Change
from eigengrade.accounts.authentication import caller
from eigengrade.courses.markdown_fields import check_renders
from eigengrade.courses.models import STAFF, Assignment, Category, Enrollment, Extension, Item, Role
from eigengrade.courses.selectors import enrollment_or_404, students_of
from eigengrade.courses.services import assignments
from eigengrade.courses.services.courses import lock

from . import services
from .activities import titles
from .api import MarkSerializer, OwnAssignments
from .assignment_form import POOLS
from .assignment_rules import blank_assignment, faults_in
from .book import Book
from .policy import Mark

_POINTS: dict[str, Any] = {"max_digits": 6, "decimal_places": 2}


class TimeField(s.DateTimeField):
    """With no offset, it is in the course's zone."""

    def enforce_timezone(self, value: Any) -> Any:
        if not 2000 <= value.year < 2200:
            raise s.ValidationError(_("Check the year."))
        with timezone.override(self.context["course"].zone):
            return super().enforce_timezone(value)


class SetItemSerializer(s.Serializer[Item]):
    kind = s.CharField(help_text="exercise, lab, quiz, file or cards.")
    key = s.CharField()
    points = s.DecimalField(min_value=Decimal("0.01"), **_POINTS)
    max_attempts = s.IntegerField(min_value=1, max_value=999, allow_null=True, default=None)
    pool = s.RegexField(f"^[{POOLS}]$", allow_blank=True, default="")


class SetAssignmentSerializer(s.ModelSerializer[Assignment]):
    category = s.CharField(required=False, help_text="Its name. If absent, the first.")
    opens_at = TimeField()
    due_at = TimeField(required=False, help_text="An exam has none but its closing.")
    closes_at = TimeField(required=False, allow_null=True)
    readings = s.ListField(child=s.SlugField(), required=False, max_length=100)
    items = SetItemSerializer(many=True, source="live_items")

    class Meta:
        model = Assignment
        fields = (
            *("id", "title", "category", "is_published", "is_exam", "instructions", "readings"),
            *("opens_at", "due_at", "closes_at", "minutes", "access_code", "keep", "credit"),
            *("late_penalty", "max_attempts", "reveal", "review_days", "hides_suspects"),
            *("hides_hints", "items"),
        )

    def validate_category(self, name: str) -> Category:
        if not (found := self.context["course"].categories.filter(name=name).first()):
            raise s.ValidationError(_("The course has no such category."))
        return found  # type: ignore[no-any-return]

    def validate_instructions(self, text: str) -> str:
        try:
            check_renders(text)
        except forms.ValidationError as error:
            raise s.ValidationError(error.messages) from None
        return text

    def validate_readings(self, keys: list[str]) -> list[str]:
        if set(keys) - self.context["course"].topics.keys():
            raise s.ValidationError(_("The course has no such topic."))
        return list(dict.fromkeys(keys))


class ExtensionSerializer(s.ModelSerializer[Extension]):
    student = s.UUIDField(source="enrollment.public_id", read_only=True)
    due_at = TimeField(required=False, allow_null=True)
    closes_at = TimeField(required=False, allow_null=True)

    class Meta:
        model = Extension
        fields = ("student", "due_at", "closes_at", "extra_attempts", "extra_minutes", "reason")


class SetGradeSerializer(s.Serializer[Any]):
    points = s.DecimalField(
        min_value=Decimal(0), allow_null=True, help_text="Null excuses it.", **_POINTS
    )
    is_extra_credit = s.BooleanField(default=False, help_text="Allows more than the item is worth.")
    reason = s.CharField(max_length=500, help_text="Only staff see this.")
    comment = s.CharField(max_length=2000, allow_blank=True, default="")


class _ForStaff(generics.GenericAPIView[Any]):
    def me(self, *roles: Role) -> Enrollment:
        return enrollment_or_404(caller(self.request), self.kwargs["course"], *(roles or STAFF))

    def assignment(self, me: Enrollment) -> Assignment:
        return get_object_or_404(me.course.assignments, pk=self.kwargs["assignment"])

    def student(self, me: Enrollment) -> Enrollment:
        return get_object_or_404(students_of(me.course), public_id=self.kwargs["person"])


class Assignments(OwnAssignments):
    """Published assignments, with the caller's own times and limits."""

    @extend_schema(request=SetAssignmentSerializer, responses={201: SetAssignmentSerializer})
    def post(self, request: Request, course: UUID) -> Response:
        """For an instructor: make an assignment or an exam. It starts unpublished, unless said."""
        me = enrollment_or_404(caller(request), course, Role.INSTRUCTOR)
        return Response(_save(me, None, request.data), 201)


class AllAssignments(_ForStaff):
    @extend_schema(responses=SetAssignmentSerializer(many=True))
    def get(self, request: Request, course: UUID) -> Response:
        """For staff: every assignment as it is set, published or not."""
        me = self.me()
        found = me.course.assignments.select_related("category").prefetch_related("items")
        page = self.paginate_queryset(found)
        return self.get_paginated_response(_described(me, page, many=True))


class OneAssignment(_ForStaff):
    @extend_schema(responses=SetAssignmentSerializer)
    def get(self, request: Request, course: UUID, assignment: UUID) -> Response:
        """For staff: an assignment as it is set."""
        return Response(_described(me := self.me(), self.assignment(me)))

    @extend_schema(request=SetAssignmentSerializer, responses=SetAssignmentSerializer)
    def patch(self, request: Request, course: UUID, assignment: UUID) -> Response:
        """For an instructor: change what is given. `items` replaces all of them."""
        me = self.me(Role.INSTRUCTOR)
        return Response(_save(me, self.assignment(me), request.data))

    @extend_schema(responses={204: None})
    def delete(self, request: Request, course: UUID, assignment: UUID) -> Response:
        """For an instructor: delete one that has no work."""
        assignments.delete_assignment(me := self.me(Role.INSTRUCTOR), self.assignment(me))
        return Response(status=204)


class Extensions(_ForStaff):
    @extend_schema(responses=ExtensionSerializer(many=True))
    def get(self, request: Request, course: UUID, assignment: UUID) -> Response:
        """For staff."""
        granted = self.assignment(me := self.me()).extensions.select_related("enrollment")
        page, context = self.paginate_queryset(granted.order_by("pk")), {"course": me.course}
        return self.get_paginated_response(
            ExtensionSerializer(page, many=True, context=context).data
        )


class OneExtension(_ForStaff):
    @extend_schema(request=ExtensionSerializer, responses=ExtensionSerializer)
    def put(self, request: Request, course: UUID, assignment: UUID, person: UUID) -> Response:
        """For staff: grant one. What is left out stays as an earlier one had it."""
        me = self.me()
        extension = Extension(assignment=self.assignment(me), enrollment=self.student(me))
        serializer = ExtensionSerializer(context={"course": me.course})
        changes = _apply(extension, serializer.run_validation(request.data))
        assignments.extend(me, extension, changes)
        return Response(serializer.to_representation(extension))

    @extend_schema(responses={204: None})
    def delete(self, request: Request, course: UUID, assignment: UUID, person: UUID) -> Response:
        """For staff: take one back."""
        me = self.me()
        for extension in self.assignment(me).extensions.filter(enrollment=self.student(me)):
            assignments.remove_extension(me, extension)
        return Response(status=204)


class Grade(_ForStaff):
    @extend_schema(request=SetGradeSerializer, responses=MarkSerializer)
    def put(self, request: Request, **route: Any) -> Response:
        """For staff: set a student's points for an item, or excuse it."""
        student, mark = self._cell(me := self.me())
        given = SetGradeSerializer().run_validation(request.data)
        if (given["points"] or 0) > mark.item.points and not given["is_extra_credit"]:
            message = _("That is more than the item is worth. Is it extra credit?")
            raise s.ValidationError({"points": [message]})
        services.override(me, student, [mark], given["points"], given["reason"], given["comment"])
        return Response(MarkSerializer(self._cell(me)[1]).data)

    @extend_schema(responses={200: MarkSerializer})
    def delete(self, request: Request, **route: Any) -> Response:
        """For staff: go back to the computed grade."""
        student, mark = self._cell(me := self.me())
        services.remove_override(me, student, mark.item)
        return Response(MarkSerializer(self._cell(me)[1]).data)

    def _cell(self, me: Enrollment) -> tuple[Enrollment, Mark]:
        which = {name: self.kwargs[name] for name in ("assignment", "kind", "key")}
        student = self.student(me)
        if not (marks := Book(me.course, timezone.now(), **which).row(student).marks):
            raise Http404
        return student, marks[0]


@transaction.atomic
def _save(me: Enrollment, found: Assignment | None, data: Any) -> Any:
    lock(me.course)
    context = {"course": me.course}
    given = SetAssignmentSerializer(context=context, partial=bool(found)).run_validation(data)
    if found:
        found.refresh_from_db()
        if given.pop("is_exam", found.is_exam) != found.is_exam:
            raise s.ValidationError({"is_exam": [_("This cannot be changed.")]})
    assignment = found or blank_assignment(me.course, is_exam=given.get("is_exam", False))
    if not found:
        assignment.category = me.course.categories.all()[0]
        if (needed := "closes_at" if assignment.is_exam else "due_at") not in given:
            raise s.ValidationError({needed: [_("Give this time.")]})
    items = assignment.live_items if found else []
    if "live_items" in given:  # Whole, though the rest may be partial.
        del given["live_items"]
        listed = SetItemSerializer(many=True).run_validation(data.get("items"))
        items = _checked(me, [Item(**each) for each in listed], items)
    changes = _apply(assignment, given)
    if assignment.is_exam and assignment.closes_at:
        assignment.due_at = assignment.closes_at
    for field, message in faults_in(assignment, items):
        raise s.ValidationError({field or "items": [message]})
    assignments.save_assignment(me, assignment, items, changes)
    return _described(me, assignment)


def _checked(me: Enrollment, items: list[Item], before: list[Item]) -> list[Item]:
    offered = {*titles(me.course), *((item.kind, item.key) for item in before)}
    for item in items:
        if (item.kind, item.key) not in offered:
            message = _("The course has no %(item)s, or it is listed twice.")
            raise s.ValidationError({"items": [message % {"item": f"{item.kind} {item.key}"}]})
        offered.remove((item.kind, item.key))
    return items


def _apply(row: Assignment | Extension, given: dict[str, Any]) -> list[Change]:
    changes = [(name, getattr(row, name, None), value) for name, value in given.items()]
    for name, value in given.items():
        setattr(row, name, value)
    return [change for change in changes if change[1] != change[2]]


def _described(me: Enrollment, found: Any, **options: Any) -> Any:
    return SetAssignmentSerializer(found, context={"course": me.course}, **options).data
