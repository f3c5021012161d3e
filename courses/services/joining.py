"""How a person takes a seat. Neither way gives anyone power over an account."""

from dataclasses import dataclass
from uuid import UUID

from django.db import transaction
from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac
from django.utils.translation import gettext as _

from accounts.models import Action, User
from accounts.refusals import Refused
from courses.models import Course, Enrollment, Role

from .courses import lock, log


@dataclass(frozen=True)
class Applicant:
    student_id: str
    name: str
    email: str
    section: str


def activation_path(seat: Enrollment) -> str:
    return reverse("activate", args=[seat.public_id, _proof(seat)])


def seat_of_link(public_id: UUID, proof: str) -> Enrollment | None:
    """None once the link is used or void."""
    seat = Enrollment.objects.filter(public_id=public_id, user=None, is_dropped=False).first()
    return seat if seat and constant_time_compare(proof, _proof(seat)) else None


@transaction.atomic
def activate(seat: Enrollment, user: User) -> None:
    """With a link, which the instructor gave. So it may move an account out of a dropped seat."""
    lock(seat.course)
    seat.course.enrollments.filter(user=user.pk, is_dropped=True).update(user=None)
    _take(seat, user)


def _take(seat: Enrollment, user: User) -> None:
    """`user` may be new, and is then saved only if it gets the seat."""
    if seat.course.enrollments.filter(user=user.pk).exists():
        raise Refused("enrolled", _("This account already has a place in this course."))
    if user._state.adding:
        if User.objects.filter(username__iexact=user.username).exists():
            raise Refused("username_taken", _("That username has just been taken."))
        user.name = seat.name
        user.save()
    if not Enrollment.objects.filter(pk=seat.pk, user=None, is_dropped=False).update(user=user):
        raise Refused(
            "seat_taken",
            _("That place is already taken. If it is yours, sign in, or ask your instructor."),
        )
    seat.user = user
    log(seat, Action.JOINED, seat)


@transaction.atomic
def join(course: Course, applicant: Applicant, user: User) -> None:
    """With the course's code: into the roster's seat for this student, or else into a new one."""
    lock(course)
    seats = course.enrollments.filter(student_id__iexact=applicant.student_id)
    if applicant.email and not seats:
        students = course.enrollments.filter(role=Role.STUDENT)
        seats = students.filter(email__iexact=applicant.email)
        if seats.exclude(student_id=""):
            raise Refused("other_id", _("The roster has another student ID for that email."))
    seat = seats.first() or course.enrollments.create(**vars(applicant))
    # Classmates know each other's IDs, so the roster's address is asked for too.
    if seat.is_staff or seat.email.lower() not in ("", applicant.email.lower()):
        raise Refused(
            "other_email",
            _("The roster has another email for that student ID. Give the one that it has."),
        )
    _take(seat, user)


def _proof(seat: Enrollment) -> str:
    # With the role, so that a link that was handed to a student never opens a staff seat.
    signed = f"{seat.course.link_salt}/{seat.public_id}/{seat.role}"
    return salted_hmac("activation", signed, algorithm="sha256").hexdigest()[:32]
