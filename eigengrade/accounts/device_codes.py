"""Signs a notebook in, after RFC 8628: it shows a short code, and its user approves that here.

The notebook gets its secret at once, and keeps it in memory. Approval makes that secret a token.
"""

import re
import secrets
import unicodedata
from datetime import datetime, timedelta
from uuid import UUID

from django.db import transaction

from . import throttle
from .models import DeviceCode, Token, User

CODE_LASTS, TOKEN_LASTS = timedelta(minutes=10), timedelta(hours=8)

_LETTERS = "BCDFGHJKLMNPQRSTVWXZ"  # They spell no word, and none looks like a digit.
_MOST_REQUESTS, _MOST_GUESSES = 2000, 40  # In a window. A whole class may share one address.


def request_code(course: UUID, address: str, now: datetime) -> tuple[DeviceCode, str]:
    throttle.strike({("device-code", address): _MOST_REQUESTS}, now)
    DeviceCode.objects.filter(expires_at__lt=now).delete()
    Token.objects.filter(expires_at__lt=now).delete()
    secret = f"egn_{secrets.token_urlsafe(32)}"
    code = DeviceCode.objects.create(
        code="".join(secrets.choice(_LETTERS) for _ in range(8)),
        digest=Token.digest_of(secret),
        course=course,
        expires_at=now + CODE_LASTS,
    )
    return code, secret


def find_code(user: User, typed: str, now: datetime) -> DeviceCode | None:
    """In any case and width, with or without its hyphen."""
    throttle.strike({("device-code-guess", str(user.pk)): _MOST_GUESSES}, now)
    code = re.sub("[^A-Z]", "", unicodedata.normalize("NFKC", typed).upper())
    return DeviceCode.objects.filter(code=code, expires_at__gte=now).first()


@transaction.atomic
def approve(user: User, code: DeviceCode, label: str, now: datetime) -> None:
    if DeviceCode.objects.filter(pk=code.pk).delete()[0]:
        scope = {"course": code.course, "expires_at": now + TOKEN_LASTS}
        user.tokens.create(digest=code.digest, label=label[:100], **scope)
