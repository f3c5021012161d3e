"""Brings a roster into a course. It adds and updates enrollments, and drops nobody."""

from dataclasses import dataclass, field

from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from eigengrade.accounts import audit
from eigengrade.accounts.models import Action, User
from eigengrade.courses.models import Course, Enrollment
from eigengrade.courses.services.courses import lock
from eigengrade.web.refusals import Refused
from eigengrade.web.undo import Snapshot

from .columns import plain_id
from .reading import Roster, Student

_FIELDS = ("student_id", "name", "email", "section")


@dataclass
class Plan(Roster):
    """The students that can be imported, and what that would do to the course's enrollments."""

    new: list[Enrollment] = field(default_factory=list)
    changed: list[Enrollment] = field(default_factory=list)
    outcomes: list[str] = field(default_factory=list)  # For each student: new, changed or same.

    @property
    def is_blocked(self) -> bool:
        return any(row.is_bad for row in self.skipped)

    @property
    def unchanged(self) -> int:
        return self.outcomes.count("same")


def sections_of(course: Course) -> set[str]:
    return set(course.enrollments.values_list("section", flat=True))


def plan_import(course: Course, roster: Roster) -> Plan:
    plan, enrollments = (
        Plan(skipped=[*roster.skipped], notices=roster.notices),
        list(course.enrollments.all()),
    )
    by_id = {
        _key(enrollment): enrollment
        # One that is stored as 123.0 is found too, unless another is 123.
        for enrollment in sorted(enrollments, key=lambda each: -len(each.student_id))
        if enrollment.student_id
    }
    by_email = {
        enrollment.email.casefold(): enrollment for enrollment in enrollments if enrollment.email
    }
    matched: set[int] = set()
    for student in roster.students:
        holder = by_email.get(student.email.casefold())
        enrollment = by_id.get(_key(student)) or holder
        if not enrollment:
            plan.new.append(Enrollment(course=course, **_given(student)))
            _note(plan, student, "new")
        elif enrollment.is_staff or enrollment.is_dropped:
            reason = _("This person is on the staff or has been dropped, and stays so.")
            plan.skip(student.line, reason, is_bad=False)
        elif enrollment.pk in matched or _has_another_id(enrollment, student):
            reason = _("In this course, that ID or email is %(person)s's.") % {"person": enrollment}
            plan.skip(student.line, reason)
        elif holder and student.email.casefold() != enrollment.email.casefold():
            reason = _("In this course, that ID or email is %(person)s's.") % {"person": holder}
            plan.skip(student.line, reason)
        else:
            matched.add(enrollment.pk)
            news = {k: v for k, v in _given(student).items() if getattr(enrollment, k) != v}
            for name, value in news.items():
                setattr(enrollment, name, value)
            plan.changed += [enrollment] if news else []
            _note(plan, student, "changed" if news else "same")
    return plan


@transaction.atomic
def apply_import(actor: User | None, course: Course, roster: Roster, *, skip_bad: bool) -> Plan:
    lock(course)
    plan = plan_import(course, roster)
    if plan.is_blocked and not skip_bad:
        raise Refused("bad_rows", _("Nothing was imported, because some rows are bad."))
    before = Snapshot(course.enrollments.all())
    Enrollment.objects.bulk_create(plan.new)
    Enrollment.objects.bulk_create(
        plan.changed, update_conflicts=True, unique_fields=["id"], update_fields=_FIELDS
    )
    if plan.new or plan.changed:
        counts = [
            (gettext_lazy("New"), "", len(plan.new)),
            (gettext_lazy("Updated"), "", len(plan.changed)),
        ]
        audit.record(actor, course.id, Action.ROSTER_IMPORTED, "", counts, before.changes())
    return plan


def _given(student: Student) -> dict[str, str]:
    """A blank cell erases nothing."""
    return {name: value for name in _FIELDS if (value := getattr(student, name))}


def _key(person: Enrollment | Student) -> str:
    return plain_id(person.student_id).casefold()


def _has_another_id(enrollment: Enrollment, student: Student) -> bool:
    return len({_key(enrollment), _key(student)} - {""}) > 1


def _note(plan: Plan, student: Student, outcome: str) -> None:
    plan.students.append(student)
    plan.outcomes.append(outcome)
