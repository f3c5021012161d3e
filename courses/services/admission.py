"""Whether work may be handed in. Every activity asks here, with the student's seat locked."""

from collections.abc import Callable
from datetime import datetime
from uuid import UUID

from django.utils.translation import gettext as _

from accounts.refusals import Invalid, Refused
from courses.models import Assignment, Enrollment, Item
from courses.selectors import bars_practice, set_items


def admit(
    enrollment: Enrollment,
    what: tuple[str, str],
    assignment: UUID | None,
    now: datetime,
    used: Callable[[Item], int],
) -> Item | None:
    """The item that work on `what`, a kind and a key, counts for, or None for practice."""
    if assignment is None:
        limited = Assignment.objects.filter(course=enrollment.course_id, max_attempts__gt=0)
        if limited.exists() and bars_practice(set_items(enrollment, *what), now):
            message = _("This cannot be practiced while its assignment limits attempts.")
            raise Refused("practice_closed", message)
        return None
    places = set_items(enrollment, *what)
    place = next((place for place in places if place.item.assignment_id == assignment), None)
    if place is None:
        raise Invalid("no_assignment", _("This course has no such assignment for this."))
    if now < place.terms.opens_at:
        raise Refused("not_open", _("This assignment has not opened yet."))
    if not place.terms.is_open(now):
        raise Refused("closed", _("This assignment has closed."))
    if place.terms.max_attempts and used(place.item) >= place.terms.max_attempts:
        raise Refused("no_attempts", _("You have used all your attempts at this."))
    return place.item
