"""Secrets that work once. They stand in for cookies, which a frame may not have."""

import secrets
from datetime import timedelta
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from eigengrade.accounts.models import Token
from eigengrade.web.refusals import Invalid

from .models import Ticket


def issue(purpose: str, data: dict[str, Any], minutes: int) -> str:
    secret, now = secrets.token_urlsafe(32), timezone.now()
    Ticket.objects.filter(expires_at__lt=now).delete()
    until = now + timedelta(minutes=minutes)
    Ticket.objects.create(digest=_digest(purpose, secret), data=data, expires_at=until)
    return secret


def read(purpose: str, secret: str) -> dict[str, Any]:
    live = Ticket.objects.filter(expires_at__gte=timezone.now())
    if not (ticket := live.filter(digest=_digest(purpose, secret)).first()):
        raise _spent()
    return dict(ticket.data)


def spend(purpose: str, secret: str) -> dict[str, Any]:
    data = read(purpose, secret)
    if not Ticket.objects.filter(digest=_digest(purpose, secret)).delete()[0]:
        raise _spent()
    return data


def _digest(purpose: str, secret: str) -> str:
    return Token.digest_of(f"{purpose}/{secret}")


def _spent() -> Invalid:
    return Invalid("spent", _("This has expired or was used already. Start again from the LMS."))
