"""What the LMS opens, perhaps in a frame. None of it reads or needs a session."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from csp.decorators import csp_replace
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.views.decorators.cache import never_cache
from django.views.decorators.clickjacking import xframe_options_exempt
from django.views.decorators.csrf import csrf_exempt

from eigengrade.web.refusals import Refused
from eigengrade.web.write_once import repeatable

View = Callable[..., HttpResponse]


def page(template: str, status: int = 200, **context: Any) -> HttpResponse:
    return HttpResponse(render_to_string(f"lti/{template}.html", context), status=status)


def for_the_lms(view: View) -> View:
    """A ticket guards each of these, in place of a CSRF token.

    Any page may frame them, and their forms may lead anywhere, since an LMS redirects as it likes.
    """

    @wraps(view)
    def explained(request: HttpRequest, **route: Any) -> HttpResponse:
        try:
            return view(request, **route)
        except Refused as refusal:
            return page("refused", refusal.status, message=str(refusal))

    framed: Callable[..., Any] = csp_replace({"frame-ancestors": None, "form-action": None})(
        explained
    )
    return repeatable(login_not_required(csrf_exempt(xframe_options_exempt(never_cache(framed)))))
