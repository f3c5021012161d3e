"""Dynamic registration. The LMS opens an address that the administrator made and pasted there."""

from typing import Any
from urllib.parse import urlsplit

from django.core.exceptions import ValidationError
from django.urls import reverse

from eigengrade.web.refusals import Invalid

from . import hosts, tickets
from .claims import GRADE_SCOPES
from .models import Platform

_TOOL = "https://purl.imsglobal.org/spec/lti-tool-configuration"
_ROSTER_SCOPE = "https://purl.imsglobal.org/spec/lti-nrps/scope/contextmembership.readonly"
_CANVAS = "https://canvas.instructure.com/lti/"


def our_addresses(site: str) -> dict[str, str]:
    names = ("login", "launch", "choose", "jwks")
    return {name: site.rstrip("/") + reverse(f"lti-{name}") for name in names}


def invite(name: str, addresses: str) -> str:
    """The path to paste into the LMS."""
    ticket = tickets.issue("register", {"name": name, "addresses": addresses}, minutes=24 * 60)
    return reverse("lti-register", args=[ticket])


def register(ticket: str, configuration_url: str, token: str, site: str) -> Platform:
    """After a failure, the same address can be tried again."""
    invitation = tickets.read("register", ticket)
    addresses = invitation["addresses"].split()
    headers = {"Accept": "application/json"}
    headers |= {"Authorization": f"Bearer {token}"} if token else {}
    hosts.require_among(configuration_url, addresses)
    with hosts.calling(addresses) as session:
        (answer := session.get(configuration_url, headers=headers)).raise_for_status()
        theirs = answer.json()
        platform = Platform(
            name=invitation["name"],
            other_hosts=invitation["addresses"],
            issuer=theirs["issuer"],
            login_url=theirs["authorization_endpoint"],
            token_url=theirs["token_endpoint"],
            keys_url=theirs["jwks_uri"],
        )
        for url in (platform.issuer, *platform.addresses):
            hosts.require_among(url, addresses)
        answer = session.post(theirs["registration_endpoint"], json=_tool(site), headers=headers)
        answer.raise_for_status()
        granted = answer.json()
        platform.client_id = granted["client_id"]
        deployment = granted.get(_TOOL, {}).get("deployment_id") or granted.get("deployment_id")
        platform.deployments = str(deployment or "")
    try:
        platform.full_clean()
    except ValidationError as error:
        raise Invalid("invalid", " ".join(error.messages)) from None
    tickets.spend("register", ticket)
    platform.save()
    return platform


def _tool(site: str) -> dict[str, Any]:
    ours = our_addresses(site)
    choosing = {
        "type": "LtiDeepLinkingRequest",
        "target_link_uri": ours["choose"],
        "label": "Eigengrade",
        "placements": [f"{_CANVAS}link_selection", f"{_CANVAS}assignment_selection"],
    }
    opening = {
        "type": "LtiResourceLinkRequest",
        "target_link_uri": ours["launch"],
        "label": "Eigengrade",
        "placements": [f"{_CANVAS}course_navigation"],
    }
    return {
        "application_type": "web",
        "response_types": ["id_token"],
        "grant_types": ["implicit", "client_credentials"],
        "token_endpoint_auth_method": "private_key_jwt",
        "client_name": "Eigengrade",
        "initiate_login_uri": ours["login"],
        "redirect_uris": [ours["launch"]],
        "jwks_uri": ours["jwks"],
        "scope": " ".join([*GRADE_SCOPES, _ROSTER_SCOPE]),
        _TOOL: {
            "domain": urlsplit(site).netloc,
            "target_link_uri": ours["launch"],
            "claims": ["iss", "sub", "name", "given_name", "family_name", "email"],
            "messages": [choosing, opening],
            f"{_CANVAS}privacy_level": "public",
        },
    }
