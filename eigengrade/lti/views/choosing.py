"""Deep linking: an instructor picks what a link opens, without leaving the LMS."""

from dataclasses import asdict

from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from eigengrade.courses.models import Role
from eigengrade.lti import hosts, launching, sending, targets, tickets, ties
from eigengrade.lti.claims import Launch
from eigengrade.lti.models import Tie
from eigengrade.web.refusals import Forbidden

from .frames import for_the_lms, page


def offer(launch: Launch) -> HttpResponse:
    assert launch.choosing
    tie = _tie_of_instructor(launch)
    back_to = str(launch.choosing.get("deep_link_return_url"))
    hosts.require_among(back_to, launching.active(launch.platform).addresses)
    return page(
        "choose",
        tie=tie,
        offered=targets.offered(tie.course if tie else None),
        takes_many=_takes_many(launch),
        ticket=tickets.issue("choose", asdict(launch), minutes=60),
    )


@for_the_lms
@require_POST
def choose(request: HttpRequest) -> HttpResponse:
    launch = Launch.from_stored(tickets.spend("choose", request.POST.get("ticket", "")))
    assert launch.choosing
    platform, tie = launching.active(launch.platform), _tie_of_instructor(launch)
    groups, ticked = targets.offered(tie.course if tie else None), request.POST.getlist("target")
    chosen = [target for group in groups.values() for target in group if target.key in ticked]
    chosen = chosen if _takes_many(launch) else chosen[:1]
    if tie and any(target.assignment for target in chosen):
        ties.note_services(tie, launch)
        sending.expect_columns(tie)
    url = request.build_absolute_uri(reverse("lti-launch"))
    signed = targets.signed_choice(platform, launch, chosen, url)
    return page("chosen", address=launch.choosing["deep_link_return_url"], signed=signed)


def _takes_many(launch: Launch) -> bool:
    return (launch.choosing or {}).get("accept_multiple") in (True, "true")


def _tie_of_instructor(launch: Launch) -> Tie | None:
    tie = launch.tie()
    member = tie.members.filter(subject=launch.person.subject).first() if tie else None
    is_barred = member and (member.enrollment.is_dropped or not member.enrollment.is_staff)
    if launch.person.role != Role.INSTRUCTOR or is_barred:
        raise Forbidden("forbidden", _("Your role does not allow this."))
    return tie
