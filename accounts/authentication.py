from django.db.models import CharField
from django.http import HttpRequest
from rest_framework.authentication import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request

from .models import Token, User
from .prepared import Prepared, Slot

_holder = Prepared(
    lambda: User.objects.filter(tokens__digest=Slot("digest", CharField()), is_active=True)
)


class BearerAuthentication(TokenAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[User, None]:
        if not (found := _holder(digest=Token.digest_of(key))):
            raise AuthenticationFailed
        return found[0], None


def caller(request: HttpRequest | Request) -> User:
    """The signed-in user. Pages and API both turn anonymous requests away before a view runs."""
    assert isinstance(request.user, User)
    return request.user
