"""The round trip to the provider. Authlib sees to state, nonce, PKCE and the ID token."""

import functools
import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING

from django.core.cache import cache
from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext as _

from eigengrade.web.refusals import Refused

from .provider import Claims, Provider

if TYPE_CHECKING:
    from authlib.integrations.django_client import DjangoOAuth2App

logger = logging.getLogger(__name__)

_TIMEOUT_SECONDS = 5
_PAUSE_SECONDS = 15  # After a timeout, or a class that signs in would hold every thread.
_TRIP_SECONDS = 15 * 60


@dataclass(frozen=True)
class Purpose:
    """Why the browser was sent. It stays in the session, under the trip's state."""

    next: str
    link_to: str | None = None  # An account's id, unless this is to sign in.


def begin(request: HttpRequest, provider: Provider, purpose: Purpose) -> str:
    """The address to send the browser to."""
    client, back = _client(provider), request.build_absolute_uri(reverse("sign-on-done"))
    with _asking(provider):
        # Always a choice: the last person at a lab computer may still be signed in there.
        trip = client.create_authorization_url(back, prompt="select_account")
    request.session.clear_expired()  # Each visitor who never comes back leaves one.
    client.save_authorize_data(request, redirect_uri=back, purpose=asdict(purpose), **trip)
    return str(trip["url"])


def purpose_of(request: HttpRequest, provider: Provider) -> Purpose | None:
    """None unless this browser began the trip, lately, and has not ended it."""
    trip = _client(provider).framework.get_state_data(request.session, request.GET.get("state"))
    return Purpose(**trip["purpose"]) if trip else None


def finish(request: HttpRequest, provider: Provider) -> Claims:
    """What the provider says of the person, once that is verified."""
    if error := request.GET.get("error"):
        logger.warning(f"Single sign-on was refused: {_code(error)}")
        message = _("%(provider)s did not sign you in. It was cancelled, or is not allowed there.")
        raise Refused("sign_on_denied", message % {"provider": provider.name})
    with _asking(provider):
        token = _client(provider).authorize_access_token(request)
        if "id_token" not in token:
            raise ValueError("The provider sent no ID token.")
        claims: Claims = token["userinfo"]
        subject = claims["sub"]
        if not (isinstance(subject, str) and subject.isprintable() and 0 < len(subject) <= 255):
            raise ValueError("The ID token's subject is not valid.")
    return claims


@functools.cache  # It keeps the provider's addresses and keys.
def _client(provider: Provider) -> "DjangoOAuth2App":
    from authlib.integrations.django_client import OAuth  # noqa: PLC0415 (most sites never need it)

    client = OAuth().register(
        "school",
        client_id=provider.client_id,
        client_secret=provider.client_secret,
        issuer=provider.issuer,
        server_metadata_url=f"{provider.issuer.rstrip('/')}/.well-known/openid-configuration",
        client_kwargs={
            "scope": "openid email profile",
            "code_challenge_method": "S256",
            "default_timeout": _TIMEOUT_SECONDS,
        },
    )
    client.framework.expires_in = _TRIP_SECONDS
    return client


@contextmanager
def _asking(provider: Provider) -> Iterator[None]:
    """The visitor is told what to do, and the operator's log says why."""
    from requests import Timeout  # noqa: PLC0415

    message = _(
        "Signing in with %(provider)s is not working just now. "
        "Try again in a minute, or tell this site's administrator."
    )
    failure = Refused("sign_on_failed", message % {"provider": provider.name})
    if cache.get("sign-on-paused"):
        raise failure
    try:
        yield
    except Exception as error:  # A malformed answer makes Authlib raise nearly anything.
        logger.exception(f"Single sign-on failed: {_code(getattr(error, 'error', ''))}")
        if isinstance(error, Timeout):
            cache.set("sign-on-paused", True, _PAUSE_SECONDS)
        raise failure from error


def _code(error: object) -> str:
    """Such as invalid_client. Any other text may hold a token or an address, and is not logged."""
    return error if isinstance(error, str) and re.fullmatch("[a-z_]{1,40}", error) else "no code"
