"""Brings the LMS's roster into a course. Nobody is dropped whom the instructor did not tick."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

from django.db import transaction
from django.utils.translation import gettext_lazy as _
from pylti1p3.names_roles import NamesRolesProvisioningService

from eigengrade.accounts.models import Action
from eigengrade.courses.models import Enrollment, Role
from eigengrade.courses.services.courses import lock, log
from eigengrade.web.undo import Snapshot

from .claims import Person
from .connector import connected
from .hosts import CallFailed
from .models import Tie
from .people import new_place, unlisted


@dataclass
class Plan:
    new: list[Person] = field(default_factory=list)
    matched: list[tuple[Person, Enrollment]] = field(default_factory=list)
    unproven: list[tuple[Person, Enrollment]] = field(default_factory=list)  # It has an account.
    gone: list[Enrollment] = field(default_factory=list)
    back: list[Enrollment] = field(default_factory=list)


def fetch(tie: Tie) -> list[Person]:
    """Everyone who is active, from all pages or none."""
    if not tie.roster_url:
        raise CallFailed("not_allowed")
    people: dict[str, Person] = {}
    with connected(tie.platform) as connector:
        url: str | None = tie.roster_url
        service = NamesRolesProvisioningService(connector, {})
        while url:
            page: Any = service.get_nrps_data(url)
            for m in page["body"]["members"]:
                person = Person.of(m["user_id"], m["roles"], m.get("lis_person_sourcedid"), m)
                if person.role and m.get("status", "Active") == "Active":
                    people[person.subject] = person
            url = page["next_page_url"]
    return list(people.values())


def plan(me: Enrollment, tie: Tie, people: list[Person]) -> Plan:
    """Staff are not added: they come in by their own first launch."""
    places = {m.subject: m.enrollment for m in tie.members.select_related("enrollment")}
    present = {places[person.subject] for person in people if person.subject in places}
    listed = sorted(set(places.values()) - {me}, key=lambda place: (place.name, place.pk))
    found = Plan(
        gone=[place for place in listed if place not in present and not place.is_dropped],
        back=[place for place in listed if place in present and place.is_dropped],
    )
    others = list(unlisted(tie).filter(role=Role.STUDENT))
    by_id = {place.student_id.casefold(): place for place in others if place.student_id}
    by_email = {place.email.casefold(): place for place in others if place.email}
    taken = set()
    for person in people:
        if person.subject in places or person.role != Role.STUDENT:
            continue
        place = by_id.get(person.student_id.casefold()) or by_email.get(person.email.casefold())
        if place and place not in taken:
            taken.add(place)
            (found.unproven if place.user_id else found.matched).append((person, place))
        else:
            found.new.append(person)
    return found


@transaction.atomic
def apply(me: Enrollment, tie: Tie, people: list[Person], ticked: Collection[str]) -> None:
    """`ticked` holds "drop:" or "back:" and a public id, for what the preview showed."""
    lock(me.course)
    found = plan(me, tie, people)
    before = Snapshot(me.course.enrollments.all(), tie.members.all())
    for person, place in found.matched:
        tie.members.create(subject=person.subject, enrollment=place)
    for person in found.new:
        (place := new_place(tie, person)).save()
        tie.members.create(subject=person.subject, enrollment=place)
    gone = [place.pk for place in found.gone if f"drop:{place.public_id}" in ticked]
    back = [place.pk for place in found.back if f"back:{place.public_id}" in ticked]
    me.course.enrollments.filter(pk__in=gone).update(is_dropped=True)
    me.course.enrollments.filter(pk__in=back).update(is_dropped=False)
    counts = [
        (_("New"), "", len(found.new)),
        (_("Updated"), "", len(found.matched) + len(back)),
        (_("Dropped"), "", len(gone)),
    ]
    if any(count for *_label, count in counts):
        log(me, Action.ROSTER_IMPORTED, tie, counts, before)
