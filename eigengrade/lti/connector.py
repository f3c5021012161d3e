"""pylti1p3's way to an LMS's services, with a cache of tokens and stricter paging."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from django.core.cache import cache
from pylti1p3.assignments_grades import AssignmentsGradesService
from pylti1p3.exception import LtiServiceException
from pylti1p3.service_connector import ServiceConnector, TServiceConnectorResponse
from requests.utils import parse_header_links

from . import hosts, keys
from .models import Platform, Tie

_MOST_PAGES = 500


class Connector(ServiceConnector):
    def __init__(self, platform: Platform, session: hosts.Session) -> None:
        super().__init__(keys.registration_with(platform), session)
        self._platform, self._pages = platform, 0

    def _scope_key(self, scopes: Any) -> str:
        return f"lti-token/{self._platform.pk}/{super()._scope_key(scopes)}"

    def _get_cached_access_token(self, scope_key: str) -> str | None:
        return cache.get(scope_key)  # type: ignore[no-any-return]

    def _cache_access_token(self, scope_key: str, access_token: str, expires_in: float) -> None:
        cache.set(scope_key, access_token, float(expires_in) - 60)

    def get_access_token(self, scopes: Sequence[str]) -> str:
        try:
            return super().get_access_token(scopes)
        except LtiServiceException as error:
            raise hosts.CallFailed("token", hosts.said_in(error.response)) from error

    def make_service_request(
        self, scopes: Sequence[str], url: str, **options: Any
    ) -> TServiceConnectorResponse:
        try:
            answer = super().make_service_request(scopes, url, **options)
        except LtiServiceException as error:
            if error.response.status_code == 401:
                cache.delete(self._scope_key(scopes))
            raise
        # The library misses a rel=next without quotes, and half a roster would look like drops.
        headers = {name.lower(): value for name, value in answer["headers"].items()}
        links = parse_header_links(headers.get("link", ""))
        answer["next_page_url"] = next((a["url"] for a in links if a.get("rel") == "next"), None)
        self._pages += bool(answer["next_page_url"])
        if self._pages > _MOST_PAGES:
            raise hosts.CallFailed("unreadable")
        return answer


@contextmanager
def connected(platform: Platform) -> Iterator[Connector]:
    if not platform.is_active:
        raise hosts.CallFailed("host", platform.issuer)
    with hosts.calling(platform.addresses) as session:
        yield Connector(platform, session)


@contextmanager
def grade_service(tie: Tie) -> Iterator[AssignmentsGradesService]:
    with connected(tie.platform) as connector:
        service = {"scope": tie.grade_scopes, "lineitems": tie.columns_url}
        yield AssignmentsGradesService(connector, service)  # type: ignore[arg-type]
