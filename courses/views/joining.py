"""Open to visitors with no account. They make one here, or sign in and come back."""

from collections.abc import Callable
from uuid import UUID

from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts import throttle
from accounts.authentication import caller
from accounts.forms import SignUpForm
from accounts.models import User
from accounts.posting import posted, refusals_on
from courses.forms import ApplicantForm, CodeForm
from courses.models import Course
from courses.selectors import sections_of
from courses.services import joining

_TRIES_AT_A_SEAT = 10


@login_not_required
def enter_code(request: HttpRequest) -> HttpResponse:
    form = CodeForm(posted(request))
    if form.is_valid():
        return redirect("join", form.cleaned_data["code"])
    context = {"title": _("Join a course with a code"), "form": form, "button": _("Continue")}
    return render(request, "form.html", context)


@login_not_required
def join(request: HttpRequest, code: str) -> HttpResponse:
    course = get_object_or_404(Course, join_code=code)
    form = ApplicantForm(posted(request), sections=sections_of(course))
    sign_up = _sign_up_form(request)
    if sign_up:
        del sign_up.fields["email"]  # Asked once, above.
    if form.is_valid() and (not sign_up or sign_up.is_valid()):
        applicant = joining.Applicant(**form.cleaned_data)
        if sign_up:
            sign_up.instance.email = applicant.email
        with refusals_on(form):
            counted = ("join", code, applicant.student_id.casefold())
            throttle.strike({counted: _TRIES_AT_A_SEAT}, timezone.now())
            _enter(request, sign_up, lambda user: joining.join(course, applicant, user))
            return redirect("course", course.id)
    return render(request, "courses/join.html", {"joined": course, "forms": [form, sign_up]})


@login_not_required
def activate(request: HttpRequest, seat: UUID, proof: str) -> HttpResponse:
    if not (found := joining.seat_of_link(seat, proof)):
        return render(request, "courses/join.html", status=404)
    sign_up = _sign_up_form(request, username=found.student_id, email=found.email)
    if request.method == "POST" and (not sign_up or sign_up.is_valid()):
        _enter(request, sign_up, lambda user: joining.activate(found, user))
        return redirect("gradebook" if found.is_staff else "course", found.course_id)
    context = {"joined": found.course, "seat": found, "forms": [sign_up]}
    return render(request, "courses/join.html", context)


def _sign_up_form(request: HttpRequest, **initial: str) -> SignUpForm | None:
    return None if request.user.is_authenticated else SignUpForm(posted(request), initial=initial)


def _enter(request: HttpRequest, sign_up: SignUpForm | None, seat: Callable[[User], None]) -> None:
    user = sign_up.save(commit=False) if sign_up else caller(request)
    seat(user)
    if sign_up:
        login(request, user)
