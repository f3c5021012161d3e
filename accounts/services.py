import secrets
from collections.abc import Sequence

from .models import Token, User


def issue_tokens(users: Sequence[User]) -> list[str]:
    """A new token for each user. This is the only time that they can be read."""
    issued = [f"eg_{secrets.token_urlsafe(32)}" for _ in users]
    Token.objects.bulk_create(
        Token(user=user, digest=Token.digest_of(secret))
        for user, secret in zip(users, issued, strict=True)
    )
    return issued
