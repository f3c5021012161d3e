from uuid import UUID

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.shortcuts import get_object_or_404

from accounts.models import User

from .models import Enrollment, Finding, Role


def enrollments_of(user: User) -> QuerySet[Enrollment]:
    return Enrollment.objects.filter(user=user).select_related("course")


def enrollment_or_404(user: User, course: UUID) -> Enrollment:
    return get_object_or_404(enrollments_of(user), course=course)


def readable_by(user: User) -> Q:
    """Filters work that has an `enrollment`: one's own, or any in a course that one teaches."""
    taught = Enrollment.objects.filter(user=user, role=Role.INSTRUCTOR).values("course")
    return Q(enrollment__user=user) | Q(enrollment__course__in=taught)


def open_findings(enrollment: Enrollment) -> QuerySet[Finding]:
    """The latest sighting of each misconception that no later work has put right."""
    later = Finding.objects.filter(
        enrollment=enrollment,
        misconception=OuterRef("misconception"),
        handed_in_at__gt=OuterRef("handed_in_at"),
    )
    sightings = enrollment.findings.filter(~Exists(later), shown=True, misconception__retired=False)
    return sightings.select_related("misconception").order_by("-handed_in_at")
