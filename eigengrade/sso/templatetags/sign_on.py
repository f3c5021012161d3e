"""What other pages show of single sign-on. Without a provider, that is nothing."""

from typing import Any

from django import template
from django.conf import settings

from eigengrade.accounts.models import User
from eigengrade.sso.selectors import identity_of

register = template.Library()


@register.inclusion_tag("sso/button.html")
def sign_on_button(page: str) -> dict[str, Any]:
    """It leads back to `page`."""
    return {"provider": settings.SSO_PROVIDER, "next": page}


@register.inclusion_tag("sso/school_account.html")
def school_account(account: User, *, is_own: bool) -> dict[str, Any]:
    return {"provider": settings.SSO_PROVIDER, "identity": identity_of(account), "is_own": is_own}
