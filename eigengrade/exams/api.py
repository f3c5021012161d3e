from typing import Any
from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework import generics
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response

from eigengrade.accounts.authentication import caller
from eigengrade.courses.models import Assignment, Enrollment
from eigengrade.courses.selectors import enrollment_or_404, terms_of
from eigengrade.web.arrival import arrived_at

from . import services
from .selectors import Part, exam_or_404, parts_of


class AccessSerializer(s.Serializer[Any]):
    code = s.CharField(default="", allow_blank=True, help_text="The access code, if it has one.")


class PartSerializer(s.Serializer[Part]):
    kind = s.CharField(source="item.kind")
    key = s.CharField(source="item.key")
    points = s.DecimalField(6, 2, source="item.points")
    attempt = s.UUIDField(allow_null=True, help_text="Of a quiz. It began with the exam.")


class SittingSerializer(s.Serializer[Any]):
    started_at = s.DateTimeField(allow_null=True)
    ends_at = s.DateTimeField(allow_null=True)
    finished_at = s.DateTimeField(allow_null=True)
    items = PartSerializer(many=True, help_text="Empty unless it is under way.")


# Shared, since building their fields costs more than using them.
_ACCESS, _SITTING = AccessSerializer(), SittingSerializer()


class OneExam(generics.GenericAPIView[Any]):
    @extend_schema(responses=SittingSerializer)
    def get(self, request: Request, course: UUID, assignment: UUID) -> Response:
        """The caller's own sitting."""
        me = enrollment_or_404(caller(request), course)
        return Response(_described(me, exam_or_404(me, assignment)))

    @extend_schema(
        request=AccessSerializer, responses={201: SittingSerializer, 200: SittingSerializer}
    )
    def post(self, request: Request, course: UUID, assignment: UUID) -> Response:
        """Start it. Until it ends, only its own items, attempts and submissions can be reached."""
        exam = exam_or_404(me := enrollment_or_404(caller(request), course), assignment)
        code = _ACCESS.run_validation(request.data)["code"]
        is_new = services.start(me, exam, code, arrived_at())
        return Response(_described(me, exam), 201 if is_new else 200)


class Finish(generics.GenericAPIView[Any]):
    @extend_schema(request=None, responses=SittingSerializer)
    def post(self, request: Request, course: UUID, assignment: UUID) -> Response:
        """End it early. The saved drafts are handed in."""
        exam = exam_or_404(me := enrollment_or_404(caller(request), course), assignment)
        if me.sitting and me.sitting.assignment == exam:
            services.finish(me, arrived_at())
        return Response(_described(me, exam))


def _described(me: Enrollment, exam: Assignment) -> Any:
    terms = terms_of(me, exam)
    sitting = terms.sitting
    facts = {name: getattr(sitting, name, None) for name in ("started_at", "finished_at")}
    items = parts_of(me) if sitting and not sitting.finished_at else []
    return _SITTING.to_representation(facts | {"ends_at": sitting and terms.due_at, "items": items})
