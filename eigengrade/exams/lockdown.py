"""While a student sits an exam, every page and route is closed to them but those that it needs.

That holds in all of their courses, since another may teach the same chapter.
"""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext as _
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request

from eigengrade.accounts.models import User
from eigengrade.courses.models import CODE, FILE, Enrollment, Sitting
from eigengrade.courses.selectors import terms_of
from eigengrade.courses.visibility import given_in_exam
from eigengrade.web.arrival import arrived_at
from eigengrade.web.errors import answer
from eigengrade.web.prepared import first, prepared
from eigengrade.web.referer import is_from_script
from eigengrade.web.refusals import Forbidden
from eigengrade.web.undo import row_of
from quizzes.models import Attempt

from .services import finish

_SEEN_EVERY = timedelta(seconds=15)


@dataclass(frozen=True)
class Exam:
    student: Enrollment
    sitting: Sitting
    ends_at: datetime

    @property
    def seconds_left(self) -> int:
        return max(0, int((self.ends_at - arrived_at()).total_seconds()))

    def allows(self, route: str, given: dict[str, Any]) -> bool:
        student, exam = self.student, self.sitting.assignment_id
        if given.get("course", student.course_id) != student.course_id:
            return False
        match re.sub(r"^(api/v1/)?(courses/<uuid:course>/)?", "", route).split("/"):
            case ["login" | "logout" | "lti" | "language" | "me" | "files" | "healthz", *_]:
                return True
            case ["exams", *_]:
                return bool(given["assignment"] == exam)
            case ["exercises" | "labs", "<slug:slug>", *rest] if "notebook" not in rest:
                return self._gives(CODE, given["slug"])
            case ["hand-ins", "<slug:slug>", ""]:
                return self._gives([FILE], given["slug"])
            case ["submissions", "<uuid:id>", *_]:
                return student.submissions.filter(pk=given["id"], item__assignment=exam).exists()
            case ["attempts", "<uuid:id>", *rest] if "variant" not in rest:
                return given["id"] in _attempts(student, exam)
            case ["runs", "<uuid:id>", *_]:
                since = self.sitting.started_at
                return student.runs.filter(pk=given["id"], created_at__gte=since).exists()
            case ["attachments", *_]:
                own = student.hand_ins.filter(item__assignment=exam)
                return own.filter(file=given["attachment"]).exists()
        return False

    def _gives(self, kinds: Collection[str], key: str) -> bool:
        return any(item.kind in kinds and item.key == key for item in given_in_exam(self.student))


@prepared
def _running(user: User) -> QuerySet[Sitting]:
    running = Sitting.objects.filter(enrollment__user=user, finished_at=None).order_by("pk")
    return running.select_related("assignment", "enrollment__course")


@prepared
def _attempts(student: Enrollment, exam: UUID) -> QuerySet[Attempt, UUID]:
    taken = Attempt.objects.filter(enrollment=student, item__assignment=exam)
    return taken.values_list("pk", flat=True)


def exam_of(user: Any) -> Exam | None:
    """One that has run out is finished here, before the request can change a draft."""
    if not (isinstance(user, User) and user.is_sitting):
        return None
    if not (sitting := first(_running(user))):
        return None
    student, now = sitting.enrollment, arrived_at()
    student.user, student.sitting = user, sitting
    if (ends_at := terms_of(student, sitting.assignment).due_at) < now:
        finish(student, now)
        return None
    if now - sitting.seen_at > _SEEN_EVERY:
        row_of(sitting).update(seen_at=now)
    return Exam(student, sitting, ends_at)


def _closed() -> str:
    return _("This is closed while you sit your exam.")


class Lockdown(MiddlewareMixin):
    def process_view(
        self, request: HttpRequest, view: Callable[..., Any], args: Any, given: dict[str, Any]
    ) -> HttpResponse | None:
        if request.path.startswith("/api/") or not (exam := exam_of(request.user)):
            return None
        request.exam = exam  # type: ignore[attr-defined]  # For the clock on each page.
        if request.resolver_match and exam.allows(request.resolver_match.route, given):
            return None
        if request.method != "GET" or is_from_script(request):
            return answer(request, 403, "exam_under_way", _closed())
        return redirect("exam", exam.student.course_id, exam.sitting.assignment_id)


class IsSignedInAndAllowed(IsAuthenticated):
    """The same for the API, whose caller is known only in the view."""

    def has_permission(self, request: Request, view: Any) -> bool:
        if not super().has_permission(request, view):
            return False
        assert request.resolver_match
        exam = exam_of(request.user)
        if exam and not exam.allows(request.resolver_match.route, view.kwargs):
            raise Forbidden("exam_under_way", _closed())
        return True
