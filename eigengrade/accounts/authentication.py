from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone
from rest_framework.authentication import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request

from eigengrade.web.prepared import prepared

from .models import Token, User


@prepared
def _holders(digest: str) -> QuerySet[User]:
    return User.objects.filter(tokens__digest=digest, tokens__course=None, is_active=True)


class BearerAuthentication(TokenAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[User, None]:
        if not (found := _holders(Token.digest_of(key))):
            raise AuthenticationFailed
        return found[0], None


class NotebookAuthentication(BearerAuthentication):
    """For the few routes of a course that also take a notebook's token."""

    def authenticate(self, request: Request) -> tuple[User, None] | None:
        self._course = (request.parser_context or {})["kwargs"]["course"]
        return super().authenticate(request)

    def authenticate_credentials(self, key: str) -> tuple[User, None]:
        live = Token.objects.filter(course=self._course, expires_at__gt=timezone.now())
        token = live.filter(digest=Token.digest_of(key), user__is_active=True).first()
        return (token.user, None) if token else super().authenticate_credentials(key)


def caller(request: HttpRequest | Request) -> User:
    """The signed-in user. Pages and API both turn anonymous requests away before a view runs."""
    assert isinstance(request.user, User)
    return request.user
