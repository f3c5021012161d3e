from django.conf import settings

from eigengrade.accounts.models import User

from .models import Identity


def identity_of(user: User) -> Identity | None:
    """At today's provider. One at an earlier provider is kept, and opens nothing."""
    provider = settings.SSO_PROVIDER
    return user.school_accounts.filter(issuer=provider.issuer).first() if provider else None
