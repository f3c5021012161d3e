"""The newest key signs. The one before it stays public, for what it signed a moment ago."""

from collections.abc import Mapping
from typing import Any

from django.db import transaction
from jwcrypto.jwk import JWK
from pylti1p3.registration import Registration

from .models import Platform, ToolKey


def current() -> ToolKey:
    return ToolKey.objects.first() or rotate()


def rotate() -> ToolKey:
    pair = JWK.generate(kty="RSA", size=2048)
    private = pair.export_to_pem(private_key=True, password=None).decode()
    with transaction.atomic():
        key = ToolKey.objects.create(private=private, public=pair.export_to_pem().decode())
        ToolKey.objects.filter(pk__in=[old.pk for old in ToolKey.objects.all()[2:]]).delete()
    return key


def published() -> list[Mapping[str, Any]]:
    return [Registration.get_jwk(key.public) for key in ToolKey.objects.all() or [current()]]


def registration_with(platform: Platform) -> Registration:
    key = current()
    return (
        Registration()
        .set_issuer(platform.issuer)
        .set_client_id(platform.client_id)
        .set_auth_token_url(platform.token_url)
        .set_tool_private_key(key.private)
        .set_tool_public_key(key.public)
    )
