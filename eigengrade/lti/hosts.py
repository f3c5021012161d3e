"""Every call to an LMS goes through here, and only to a host that the administrator named."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import urlsplit

import requests
from django.utils.translation import gettext_lazy as _
from pylti1p3.exception import LtiException, LtiServiceException

from eigengrade.web.refusals import Refused

_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_TIMEOUTS = (5, 20)  # To connect, and to answer.

PROBLEMS = {
    "host": _("The site's administrator has not registered this address of the LMS: %(detail)s"),
    "unreachable": _("The LMS could not be reached at %(detail)s."),
    "token": _("The LMS gave Eigengrade no access: %(detail)s"),
    "refused": _("The LMS refused: %(detail)s"),
    "unreadable": _("The LMS's answer could not be read."),
    "not_allowed": _("The LMS does not let Eigengrade do this. Check the tool's services there."),
    "changed": _("It was changed in the LMS, which has %(detail)s."),
}


def worded(problem: str, detail: str) -> str:
    return str(PROBLEMS[problem]) % {"detail": detail}


class CallFailed(Refused):
    def __init__(self, code: str, detail: str = "") -> None:
        self.detail = detail.replace("\0", "")[:300]
        super().__init__(code, worded(code, self.detail))


def origin(url: str) -> str | None:
    """None unless it is HTTPS, or on this machine."""
    try:
        parts = urlsplit(url)
        host, port = parts.hostname, parts.port
    except ValueError:
        return None
    is_safe = parts.scheme == "https" or (parts.scheme == "http" and host in _LOOPBACK)
    if not (host and is_safe) or any(mark in parts.netloc for mark in "@\\ ;,"):
        return None
    netloc = parts.netloc.lower()
    return f"{parts.scheme}://{netloc.removesuffix(':443') if port == 443 else netloc}"


def require_among(url: str, addresses: Iterable[str]) -> None:
    if not (wanted := origin(url)) or wanted not in map(origin, addresses):
        raise CallFailed("host", wanted or url.partition("?")[0])


class Session(requests.Session):
    def __init__(self, addresses: list[str]) -> None:
        super().__init__()
        self._addresses = addresses
        self.headers["User-Agent"] = "Eigengrade"

    def send(self, request: requests.PreparedRequest, **options: Any) -> requests.Response:
        """Each redirect comes through here too."""
        url = str(request.url)
        require_among(url, self._addresses)
        try:
            response = super().send(request, **options | {"timeout": _TIMEOUTS})
        except requests.RequestException as error:
            raise CallFailed("unreachable", origin(url) or "") from error
        if request.method == "POST" and response.request.method != "POST":
            raise CallFailed("unreadable")  # Such as a sign-in page, whose 200 is no receipt.
        return response


@contextmanager
def calling(addresses: list[str]) -> Iterator[Session]:
    """Whatever goes wrong with a call, or with the shape of its answer, is a `CallFailed`."""
    try:
        with Session(addresses) as session:
            yield session
    except (LtiServiceException, requests.HTTPError) as error:
        raise CallFailed("refused", said_in(error.response)) from error
    except LtiException as error:
        raise CallFailed("not_allowed" if "scope" in str(error) else "unreadable") from error
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
        raise CallFailed("unreadable") from error


def said_in(response: Any) -> str:
    is_json = "json" in response.headers.get("Content-Type", "")
    return f"{response.status_code} {response.text if is_json else response.reason}"
