from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from accounts.authentication import caller

from .selectors import enrollments_of


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    courses = [enrollment.course for enrollment in enrollments_of(caller(request)).order_by("-id")]
    if len(courses) == 1:
        return redirect("exercises", courses[0].id)
    return render(request, "courses/home.html", {"courses": courses})
