"""A session's life is counted from its last use, so that it never ends in the middle of work."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.conf import settings
from django.contrib.auth import SESSION_KEY
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.utils import timezone

from . import known_browsers
from .authentication import caller
from .models import User

Handler = Callable[[HttpRequest], HttpResponse]
View = Callable[..., HttpResponseBase]

_RENEWED = "renewed_at"
_RENEWALS_IN_A_LIFE = 100  # Not at every request, since each is a write.
_SIGNED_IN = "signed_in_at"
_RECENT_SECONDS = 10 * 60


def renew(request: HttpRequest, **_signal: Any) -> None:
    request.session[_RENEWED] = timezone.now().timestamp()


def note_sign_in(request: HttpRequest, **_signal: Any) -> None:
    request.session[_SIGNED_IN] = timezone.now().timestamp()


def password_or_recent_sign_in(view: View) -> View:
    """For a view that asks for the password. Someone who has none must have just signed in."""

    @wraps(view)
    def guarded(request: HttpRequest) -> HttpResponseBase:
        age = timezone.now().timestamp() - request.session.get(_SIGNED_IN, 0)
        if caller(request).has_usable_password() or age < _RECENT_SECONDS:
            return view(request)
        return render(request, "accounts/sign_in_again.html", status=403)

    return guarded


def keep_signed_in(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        # An error may mean that there is no database.
        if not request.session.accessed or response.status_code >= 400:
            return response
        if SESSION_KEY in request.session and isinstance(request.user, User):  # Not by a token.
            known_browsers.remember(request, response, request.user)
            age = timezone.now().timestamp() - request.session.get(_RENEWED, 0)
            if age > settings.SESSION_COOKIE_AGE / _RENEWALS_IN_A_LIFE:
                renew(request)
        return response

    return middleware
