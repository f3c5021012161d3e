"""From a person of the LMS to an account, and to a place in the course.

An account that exists, and a place that has one, are reached only by signing in to that account.
"""

import secrets
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from eigengrade.accounts import audit
from eigengrade.accounts.models import Action, User
from eigengrade.courses.models import Enrollment, Role
from eigengrade.courses.services.courses import lock, log
from eigengrade.web.refusals import Forbidden

from .claims import Launch, Person
from .models import Identity, Member, Platform, Tie


def holder(launch: Launch) -> User | None:
    """The account that has this person's place."""
    members = Member.objects.filter(tie=launch.tie(), subject=launch.person.subject)
    return member.enrollment.user if (member := members.first()) else None


def account_of(launch: Launch) -> User | None:
    """None as well if a merge has left their place to another account."""
    identity = _identities(launch).first()
    return identity.user if identity and holder(launch) in (None, identity.user) else None


def _identities(launch: Launch) -> QuerySet[Identity]:
    return Identity.objects.filter(platform=UUID(launch.platform), subject=launch.person.subject)


@transaction.atomic
def link(launch: Launch, proven: User | None) -> User:
    """To the account that they have just signed in to, or else to a new one with no password."""
    platform = Platform.objects.select_for_update(no_key=True).get(pk=launch.platform)
    if not proven and (known := account_of(launch)):  # From another tab.
        return known
    if holder(launch) not in (None, proven):
        message = _("Your place in this course belongs to another account. Sign in to that one.")
        raise Forbidden("other_account", message)
    subject, name = launch.person.subject, launch.person.name
    if proven and platform.identities.filter(user=proven).exclude(subject=subject).exists():
        raise Forbidden("linked", _("This account is linked to someone else in the LMS."))
    user = proven or User.objects.create_user(f"lms-{secrets.token_hex(6)}", name=name)
    platform.identities.update_or_create(subject=subject, defaults={"user": user})
    if proven:
        change = (gettext_lazy("LMS"), "", f"{platform}: {name}")
        audit.record(user, None, Action.ACCOUNT_SAVED, user.username, [change])
    return user


@transaction.atomic
def seat(tie: Tie, person: Person, user: User) -> Enrollment:
    lock(tie.course)
    member = tie.members.filter(subject=person.subject).first()
    listed = member.enrollment if member else None
    own = tie.course.enrollments.filter(user=user).first()
    place = own or listed or _free_place(tie, person) or new_place(tie, person)
    if place.is_dropped:
        message = _("You were dropped from this course. Ask your instructor to bring you back.")
        raise Forbidden("dropped", message)
    if not own:
        place.user = user
        place.save()
        log(place, Action.JOINED, place)
    member = member or Member(tie=tie, subject=person.subject)
    if member.role != person.role:  # So a role that was set here stands until the LMS's changes.
        _change_role(place, person.role)
    member.enrollment, member.role = place, person.role
    member.save()
    return place


def unlisted(tie: Tie) -> QuerySet[Enrollment]:
    """The places that no person of the LMS has."""
    return tie.course.enrollments.exclude(pk__in=tie.members.values("enrollment"))


def _free_place(tie: Tie, person: Person) -> Enrollment | None:
    free = unlisted(tie).filter(user=None, role=Role.STUDENT).exclude(student_id="")
    return free.filter(student_id__iexact=person.student_id).first()


def new_place(tie: Tie, person: Person) -> Enrollment:
    """Not saved. Nobody gets a classmate's ID or email."""
    place = Enrollment(course=tie.course, name=person.name, role=person.role)
    for name in ("student_id", "email"):
        given = getattr(person, name)
        if not tie.course.enrollments.filter(**{f"{name}__iexact": given}).exists():
            setattr(place, name, given)
    return place


def _change_role(place: Enrollment, role: str) -> None:
    others = place.course.enrollments.exclude(pk=place.pk).exclude(user=None)
    if place.role != role and others.filter(role=Role.INSTRUCTOR, is_dropped=False).exists():
        change = (gettext_lazy("Role"), [Role(place.role).label], [Role(role).label])
        place.role = role
        place.save(update_fields=["role"])
        log(place, Action.PERSON_SAVED, place, [change])
