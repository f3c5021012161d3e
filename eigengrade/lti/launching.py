"""The two halves of a launch: we ask the LMS who this is, and check its signed answer."""

import secrets
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlencode

import jwt
from django.core.cache import cache
from django.utils.translation import gettext as _
from pylti1p3.exception import LtiException
from pylti1p3.message_validators.deep_link import DeepLinkMessageValidator
from pylti1p3.message_validators.resource_message import ResourceMessageValidator

from eigengrade.web.refusals import Invalid

from . import hosts, tickets
from .claims import Launch
from .models import Platform

MINUTES = 10  # For each step.
_CLOCK_SKEW_SECONDS = 60
_KEYS_KEPT_SECONDS = 300


def platform_of(asked: Mapping[str, Any]) -> Platform:
    named = {"issuer": asked.get("iss", "")}
    named |= {"client_id": asked["client_id"]} if asked.get("client_id") else {}
    if "\0" in "".join(named.values()):
        raise _unknown()
    return _only(**named)


def active(platform: str) -> Platform:
    return _only(pk=platform)


def _only(**named: str) -> Platform:
    match list(Platform.objects.filter(is_active=True, **named)[:2]):
        case [platform]:
            return platform
    raise _unknown()


def _unknown() -> Invalid:
    return Invalid("unknown_lms", _("This LMS is not registered here. Tell its administrator."))


def ask(platform: Platform, asked: Mapping[str, Any], back_to: str, browser: str) -> str:
    """The address at which the LMS answers. `browser` names the cookie that this one was given."""
    nonce = secrets.token_urlsafe(32)
    facts = {"platform": str(platform.pk), "nonce": nonce, "browser": browser}
    query = {
        "scope": "openid",
        "response_type": "id_token",
        "response_mode": "form_post",
        "prompt": "none",
        "client_id": platform.client_id,
        "redirect_uri": back_to,
        "state": tickets.issue("state", facts, MINUTES),
        "nonce": nonce,
    }
    query |= {hint: asked[hint] for hint in ("login_hint", "lti_message_hint") if hint in asked}
    return f"{platform.login_url}{'&' if '?' in platform.login_url else '?'}{urlencode(query)}"


def verify(state: str, id_token: str) -> tuple[Launch, str]:
    """With the `browser` that asked for it."""
    asked = tickets.spend("state", state)
    platform = active(asked["platform"])
    try:
        launch = Launch.of(str(platform.pk), _claims(platform, id_token, asked["nonce"]))
    except (jwt.ExpiredSignatureError, jwt.ImmatureSignatureError):
        message = _("This launch is out of date. If that happens again, a server's clock is wrong.")
        raise Invalid("expired", message) from None
    except jwt.PyJWTError:
        message = _("This launch was not signed by the LMS for this site.")
        raise Invalid("wrongly_signed", message) from None
    except (AttributeError, LookupError, LtiException, TypeError, ValueError):
        message = _("This launch does not name a person, a course and a link.")
        raise Invalid("incomplete", message) from None
    if launch.deployment not in platform.deployments.split():
        Platform.objects.filter(pk=platform.pk).update(refused_deployment=launch.deployment)
        message = _("The site's administrator has not registered the deployment %(id)s.")
        raise Invalid("other_deployment", message % {"id": launch.deployment})
    return launch, asked["browser"]


def _claims(platform: Platform, id_token: str, nonce: str) -> dict[str, Any]:
    claims: dict[str, Any] = jwt.decode(
        id_token,
        _key(platform, jwt.get_unverified_header(id_token).get("kid")),
        algorithms=["RS256"],
        audience=platform.client_id,
        issuer=platform.issuer,
        leeway=_CLOCK_SKEW_SECONDS,
        options={"require": ["exp", "iat", "nonce"]},
    )
    is_ours_alone = claims["aud"] in (platform.client_id, [platform.client_id])
    party = claims.get("azp", platform.client_id if is_ours_alone else None)
    if claims["nonce"] != nonce or party != platform.client_id:
        raise jwt.InvalidTokenError
    kinds = (ResourceMessageValidator(), DeepLinkMessageValidator())
    [kind] = [kind for kind in kinds if kind.can_validate(claims)]
    kind.validate(claims)
    return claims


def _key(platform: Platform, kid: str | None) -> Any:
    """One that we do not know may be new, so the LMS is asked again."""
    name = f"lti-keys/{platform.pk}"
    if kid not in (known := cache.get(name, {})):
        with hosts.calling(platform.addresses) as session:
            (answer := session.get(platform.keys_url)).raise_for_status()
            known = {key.get("kid"): key for key in answer.json()["keys"]}
        cache.set(name, known, _KEYS_KEPT_SECONDS)
    if kid not in known:
        raise jwt.InvalidTokenError
    return jwt.PyJWK(known[kid], "RS256").key
