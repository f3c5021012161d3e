"""Whether work may be handed in. Every activity asks here, with the student's enrollment locked."""

from collections.abc import Callable
from datetime import datetime
from typing import Literal
from uuid import UUID

from django.conf import settings
from django.db import connection
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from eigengrade.courses.models import Enrollment, Item, Keep
from eigengrade.courses.selectors import SetItem, set_items
from eigengrade.courses.visibility import bars_practice, is_hidden_from
from eigengrade.web.prepared import prepared
from eigengrade.web.refusals import Invalid, Refused, Throttled, Undecided


@prepared
def _locked(enrollment: int) -> QuerySet[Enrollment, tuple[int]]:
    return Enrollment.objects.select_for_update(no_key=True).filter(pk=enrollment).values_list("pk")


def lock_enrollment(enrollment: Enrollment) -> None:
    """One student's requests take turns here. On SQLite, the transaction is itself the lock."""
    if connection.features.has_select_for_update:
        _locked(enrollment.pk)


def check_rate(in_the_last_minute: int) -> None:
    if in_the_last_minute >= settings.MOST_PER_MINUTE:
        message = _("You can send up to %(count)d of these a minute. Wait a little.")
        raise Throttled("throttled", message % {"count": settings.MOST_PER_MINUTE}, retry_after=60)


def default_assignment(set_in: list[SetItem], now: datetime) -> UUID | None:
    """For work that does not say: the one open assignment, if handing in there can do no harm."""
    places = [place for place in set_in if place.terms.is_open(now)]
    places = [place for place in places if place.terms.is_exam] or places
    if not places:
        return None
    offered = [place.item.assignment for place in places]
    if len(offered) == 1 and offered[0].keep == Keep.BEST and not places[0].terms.max_attempts:
        return offered[0].id
    choices = {str(assignment.id): assignment.title for assignment in offered}
    choices |= {} if bars_practice((p.terms for p in places), now) else {"null": _("Practice")}
    listed = ", ".join(f"{value} ({title})" for value, title in choices.items())
    message = _("Nothing was handed in. Say what this counts for, as “assignment”: %(choices)s")
    raise Undecided("choose_assignment", message % {"choices": listed}, {"assignment": [*choices]})


def admit(
    enrollment: Enrollment,
    what: tuple[str, str],
    assignment: UUID | Literal["default"] | None,
    now: datetime,
    used: Callable[[Item], int],
) -> Item | None:
    """The item that work on `what`, a kind and a key, counts for, or None for practice."""
    places = set_items(enrollment, *what)
    if assignment == "default":
        assignment = default_assignment(places, now)
    if (
        enrollment.sitting
        and not enrollment.is_staff
        and assignment != enrollment.sitting.assignment_id
    ):
        raise Refused("exam_under_way", _("During an exam, work can count only for that exam."))
    if assignment is None:
        if is_hidden_from(enrollment, *what, now):
            raise Refused("practice_closed", _("This assignment has not opened yet."))
        if bars_practice((p.terms for p in places), now):
            message = _("This cannot be practiced while its assignment limits attempts.")
            raise Refused("practice_closed", message)
        return None
    place = next((place for place in places if place.item.assignment_id == assignment), None)
    if place is None:
        raise Invalid("no_assignment", _("This course has no such assignment for this."))
    if now < place.terms.opens_at and not place.terms.sitting:
        raise Refused("not_open", _("This assignment has not opened yet."))
    if not place.terms.is_open(now):
        raise Refused("closed", _("This assignment has closed."))
    if place.terms.max_attempts and used(place.item) >= place.terms.max_attempts:
        raise Refused("no_attempts", _("You have used all your attempts at this."))
    return place.item
