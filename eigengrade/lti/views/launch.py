"""A launch, up to the moment when we know that this browser is the one that started it.

A frame may have no cookies, so signing in happens in a window of its own. The window is given a
cookie before it goes to the LMS. The LMS's answer is a POST from another site, which carries no
cookie, so it only leads on to `enter`, which does. Without that check, someone could make another
person's browser finish their launch, and so receive that person's work.
"""

import secrets
from dataclasses import asdict
from urllib.parse import urlencode

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect, JsonResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET, require_POST, require_safe

from eigengrade.lti import keys, launching, tickets
from eigengrade.lti.claims import Launch
from eigengrade.web.refusals import Forbidden, Invalid

from . import arrival, choosing
from .frames import for_the_lms, page

_PASSED_ON = ("iss", "client_id", "login_hint", "lti_message_hint")


@login_not_required
@require_safe
def jwks(request: HttpRequest) -> HttpResponse:
    return JsonResponse({"keys": keys.published()})


@for_the_lms
def login(request: HttpRequest) -> HttpResponse:
    asked = (request.POST if request.method == "POST" else request.GET).dict()
    platform, back_to = (
        launching.platform_of(asked),
        request.build_absolute_uri(reverse("lti-launch")),
    )
    if str(asked.get("target_link_uri", "")).partition("?")[0].endswith(reverse("lti-choose")):
        # The choice has to go back from within the LMS's frame. It signs nobody in.
        return HttpResponseRedirect(launching.ask(platform, asked, back_to, browser=""))
    if request.headers.get("Sec-Fetch-Dest") != "document" and "in_window" not in asked:
        query = {name: asked[name] for name in _PASSED_ON if name in asked} | {"in_window": "1"}
        return page("open", address=f"{request.path}?{urlencode(query)}")
    cookie = f"lti-{secrets.token_urlsafe(24)}"
    response = HttpResponseRedirect(launching.ask(platform, asked, back_to, cookie))
    response.set_cookie(
        cookie,
        "1",
        max_age=60 * launching.MINUTES,
        path="/lti/",
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )
    return response


@for_the_lms
@require_POST
def launch(request: HttpRequest) -> HttpResponse:
    if "error" in request.POST:
        tickets.spend("state", request.POST.get("state", ""))
        message = _("The LMS did not confirm who you are. Reload its page, and try again.")
        raise Invalid("not_confirmed", message)
    given, browser = launching.verify(
        request.POST.get("state", ""), request.POST.get("id_token", "")
    )
    if not given.person.role:
        message = _("Only the course's students, assistants and instructors can open Eigengrade.")
        raise Forbidden("no_role", message)
    if given.choosing:
        return choosing.offer(given)
    facts = {"launch": asdict(given), "browser": browser}
    return redirect("lti-enter", tickets.issue("enter", facts, minutes=2))


@for_the_lms
@require_GET
def enter(request: HttpRequest, ticket: str) -> HttpResponse:
    facts = tickets.spend("enter", ticket)
    if not facts["browser"] or facts["browser"] not in request.COOKIES:
        message = _("This launch began in another browser, or cookies are blocked in this one.")
        raise Forbidden("other_browser", message)
    response = arrival.arrive(request, Launch.from_stored(facts["launch"]))
    response.delete_cookie(facts["browser"], path="/lti/")
    return response
