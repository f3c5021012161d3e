from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.db.models import F, Max, OuterRef, Q, QuerySet, Subquery

from eigengrade.accounts.models import User
from eigengrade.web.prepared import first_or_404, prepared

from .deadlines import Terms, Timetable
from .models import STAFF, Assignment, Course, Enrollment, Finding, Item, Role
from .visibility import content_for, withholding


@dataclass(frozen=True)
class SetItem:
    """An item of a published assignment, on one student's terms."""

    item: Item
    terms: Terms


def enrollments_of(user: User) -> QuerySet[Enrollment]:
    return Enrollment.objects.filter(user=user, is_dropped=False).select_related("course")


@prepared
def _enrollments_in(user: User, course: UUID) -> QuerySet[Enrollment]:
    return enrollments_of(user).filter(course=course)


def enrollment_or_404(user: User, course: UUID, *roles: Role) -> Enrollment:
    """To anyone outside it a course does not exist. A member without one of `roles` gets a 403."""
    found = first_or_404(_enrollments_in(user, course))
    found.user = user  # Which spares a query.
    if roles and found.role not in roles:
        raise PermissionDenied
    return found


def readable_by(user: User) -> Q:
    """Filters work that has an `enrollment`: one's own, or any in a course where one is staff."""
    taught = enrollments_of(user).filter(role__in=STAFF).values("course")
    return Q(enrollment__user=user) | Q(enrollment__course__in=taught)


def students_of(course: Course) -> QuerySet[Enrollment]:
    enrolled = course.enrollments.filter(role=Role.STUDENT, is_dropped=False)
    return enrolled.order_by("student_id", "name", "id")


def sections_of(course: Course) -> list[str]:
    sections = students_of(course).exclude(section="").values_list("section", flat=True)
    return list(sections.order_by("section").distinct())


def matching(people: QuerySet[Enrollment], words: str, section: str) -> QuerySet[Enrollment]:
    for word in words.replace("\0", "").split()[:8]:
        people = people.filter(
            Q(name__icontains=word) | Q(student_id__icontains=word) | Q(email__icontains=word)
        )
    return people.filter(section=section.replace("\0", "")) if section else people


def items_of(course: Course) -> QuerySet[Item]:
    """What counts, in the gradebook's order."""
    items = Item.objects.filter(
        assignment__course=course, assignment__is_published=True, is_removed=False
    )
    in_order = items.order_by("assignment__due_at", "assignment__title", "assignment", "position")
    return in_order.select_related("assignment")


@prepared
def _items_named(course: Course, kind: str, key: str) -> QuerySet[Item]:
    return items_of(course).filter(kind=kind, key=key)


def set_items(enrollment: Enrollment, kind: str, key: str) -> list[SetItem]:
    """Wherever this one thing is set. In an exam, only once they have been given it."""
    if not (items := _items_named(enrollment.course, kind, key)):
        return []
    timetable = Timetable(enrollment.course, [enrollment.pk], {item.assignment for item in items})
    places = (SetItem(item, timetable.for_item(item, enrollment)) for item in items)
    return [p for p in places if not p.terms.is_exam or (p.terms.sitting and p.terms.asks(p.item))]


def terms_of(student: Enrollment, assignment: Assignment) -> Terms:
    return Timetable(student.course, [student.pk], [assignment]).of(assignment, student)


def open_findings(enrollment: Enrollment, now: datetime) -> list[Finding]:
    """As the student may know them. A withheld answer neither opens one nor closes one."""
    known = Q(withheld_by=None) | ~Q(withheld_by__in=withholding(enrollment.course_id, now))
    found, shown = Finding.objects.filter(enrollment=enrollment), content_for(enrollment)
    return [finding for finding in still_open(found, known) if finding.key in shown.misconceptions]


def still_open(findings: QuerySet[Finding], *known: Q) -> QuerySet[Finding]:
    """Each student's latest sighting of each misconception that no later work has put right.

    `findings` picks the students and misconceptions. One row stands for each pair of those, so that
    its latest time is looked up once, and not for every row.
    """
    pairs = findings.values("enrollment", "misconception").annotate(one=Max("pk")).values("one")
    of_pair = Finding.objects.filter(
        *known,
        enrollment=OuterRef("enrollment__findings__enrollment"),
        misconception=OuterRef("enrollment__findings__misconception"),
    )
    latest = Finding.objects.filter(
        *known,
        enrollment__findings__in=pairs,
        misconception=F("enrollment__findings__misconception"),
        handed_in_at=Subquery(of_pair.order_by("-handed_in_at").values("handed_in_at")[:1]),
    )
    sightings = latest.filter(shown=True, misconception__retired=False)
    return sightings.order_by("-handed_in_at", "enrollment_id", "misconception_id", "pk")
