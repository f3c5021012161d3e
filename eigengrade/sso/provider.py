"""The provider that the operator has named, and whom it may let in. The settings import this."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured

Claims = Mapping[str, Any]

_PREFIX = "EIGENGRADE_SSO_"
_REQUIRED = ("ISSUER", "CLIENT_ID", "CLIENT_SECRET")
_GOOGLE, _MICROSOFT = "accounts.google.com", "login.microsoftonline.com"
_NAMES = {_GOOGLE: "Google", _MICROSOFT: "Microsoft"}
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_TENANT = re.compile(r"/[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}/v2\.0")
_DOMAIN = re.compile(r"[a-z0-9-]+(\.[a-z0-9-]+)+")


@dataclass(frozen=True)
class Provider:
    issuer: str
    client_id: str
    client_secret: str = field(repr=False)
    name: str
    domains: tuple[str, ...]  # With none, everyone whom the provider knows is let in.
    is_google: bool

    def admits(self, claims: Claims) -> bool:
        # A private Google account can have a verified address at any domain, and keeps it for good.
        domain = claims.get("hd") if self.is_google else verified_email(claims).rpartition("@")[2]
        return not self.domains or str(domain).lower() in self.domains


def verified_email(claims: Claims) -> str:
    return str(claims.get("email", "")) if claims.get("email_verified") is True else ""


def configured(read: Callable[[str], str]) -> Provider | None:
    """From the variables that `read` gives by name. None if there are none."""
    given = {name: read(_PREFIX + name) for name in (*_REQUIRED, "NAME", "DOMAINS")}
    if not any(given.values()):
        return None
    if missing := [_PREFIX + name for name in _REQUIRED if not given[name]]:
        raise ImproperlyConfigured(f"Single sign-on also needs {' and '.join(missing)}.")
    host = _host_of(given["ISSUER"])
    return Provider(
        issuer=f"https://{_GOOGLE}" if host == _GOOGLE else given["ISSUER"],
        client_id=given["CLIENT_ID"],
        client_secret=given["CLIENT_SECRET"],
        name=given["NAME"] or _NAMES.get(host, host),
        domains=_domains(given["DOMAINS"], host),
        is_google=host == _GOOGLE,
    )


def _host_of(issuer: str) -> str:
    try:
        parts = urlsplit(issuer)
    except ValueError:
        parts = urlsplit("")
    schemes = ("https", "http") if parts.hostname in _LOOPBACK else ("https",)
    if not parts.hostname or parts.scheme not in schemes:
        raise ImproperlyConfigured(f"{_PREFIX}ISSUER must be an address that starts with https://.")
    if "/.well-known/" in parts.path:
        raise ImproperlyConfigured(f"{_PREFIX}ISSUER must end before /.well-known/.")
    if parts.hostname == _MICROSOFT and not _TENANT.fullmatch(parts.path):
        raise ImproperlyConfigured(
            f"{_PREFIX}ISSUER must be https://{_MICROSOFT}/TENANT/v2.0, "
            "where TENANT is your directory's ID, in lower case."
        )
    return parts.hostname


def _domains(text: str, host: str) -> tuple[str, ...]:
    if text == "*":
        return ()
    domains = tuple(text.lower().replace(",", " ").split())
    if not all(map(_DOMAIN.fullmatch, domains)):
        raise ImproperlyConfigured(f"{_PREFIX}DOMAINS must be like example.edu,mail.example.edu.")
    if host == _GOOGLE and not domains:
        raise ImproperlyConfigured(
            f"Name the school's domains in {_PREFIX}DOMAINS, or give * for any Google account."
        )
    if host == _MICROSOFT and domains:
        raise ImproperlyConfigured(
            f"Leave out {_PREFIX}DOMAINS. Microsoft does not vouch for addresses, "
            "and the issuer already names your directory."
        )
    return domains
