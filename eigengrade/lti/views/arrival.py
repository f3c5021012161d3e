"""After a launch is proven: the account, the course, and then the page that the link names."""

from dataclasses import asdict

from django.contrib import auth, messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from eigengrade.accounts.authentication import caller
from eigengrade.accounts.models import User
from eigengrade.courses.forms import NewCourseForm
from eigengrade.courses.models import Role
from eigengrade.lti import launching, people, targets, tickets, ties
from eigengrade.lti.claims import Launch
from eigengrade.lti.forms import TieForm
from eigengrade.web.errors import answer
from eigengrade.web.refusals import Forbidden, Refused
from eigengrade.web.write_once import repeatable

_PENDING = "lti_launch"


def arrive(request: HttpRequest, launch: Launch) -> HttpResponse:
    tie = launch.tie()
    if not tie and launch.person.role != Role.INSTRUCTOR:
        message = _("Your instructor has not set this course up yet. Come back when they have.")
        raise Forbidden("not_tied", message)
    if not (user := people.account_of(launch)):
        auth.logout(request)  # Whoever left this browser signed in has proven nothing.
        return _put_aside(request, launch, "lti-welcome")
    if not user.is_active:
        raise Forbidden("inactive", _("This account may not sign in."))
    if request.user != user:
        auth.login(request, user, "django.contrib.auth.backends.ModelBackend")
    if not tie:
        return _put_aside(request, launch, "lti-tie")
    me = people.seat(tie, launch.person, user)
    ties.note_services(tie, launch)
    if address := targets.address(me, launch.target):
        return redirect(address)
    messages.warning(request, _("What that link names is no longer in this course."))
    return redirect("course", me.course_id)


def _put_aside(request: HttpRequest, launch: Launch, step: str) -> HttpResponse:
    request.session[_PENDING] = tickets.issue(step, asdict(launch), minutes=30)
    return redirect(step)


def _pending(request: HttpRequest, step: str) -> Launch:
    launch = Launch.from_stored(tickets.read(step, request.session.get(_PENDING, "")))
    launching.active(launch.platform)
    return launch


@repeatable
@login_not_required
def welcome(request: HttpRequest) -> HttpResponse:
    """Someone who is signed in here has done so since the launch."""
    try:
        launch = _pending(request, "lti-welcome")
        if request.method == "POST":
            people.link(launch, request.user if isinstance(request.user, User) else None)
            tickets.spend("lti-welcome", request.session[_PENDING])
            return arrive(request, launch)
    except Refused as refusal:
        return answer(request, refusal.status, refusal.code, str(refusal))
    context = {"launch": launch, "is_held": people.holder(launch) is not None}
    return render(request, "lti/welcome.html", context)


def tie(request: HttpRequest) -> HttpResponse:
    try:
        return _tie(request, caller(request), _pending(request, "lti-tie"))
    except Refused as refusal:
        return answer(request, refusal.status, refusal.code, str(refusal))


def _tie(request: HttpRequest, user: User, launch: Launch) -> HttpResponse:
    free, wanted = ties.free_courses(user), request.POST.get("do")
    existing = TieForm(request.POST if wanted == "existing" else None, free)
    new = NewCourseForm(request.POST if wanted == "new" else None, initial={"title": launch.title})
    if not (existing.is_valid() or new.is_valid()):
        context = {"launch": launch, "existing": existing if free else None, "new": new}
        return render(request, "lti/tie.html", context)
    course = existing.cleaned_data["course"] if existing.is_bound else new.instance
    ties.tie_course(launch, user, course)
    tickets.spend("lti-tie", request.session[_PENDING])
    return arrive(request, launch)
