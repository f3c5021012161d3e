from collections.abc import Iterator
from typing import Any

from django.http import HttpResponse, StreamingHttpResponse
from django.utils.http import content_disposition_header
from rest_framework.generics import GenericAPIView
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.request import Request

_ANY = "application/octet-stream"


def attachment(data: bytes, name: str, media_type: str = _ANY) -> HttpResponse:
    return HttpResponse(data, media_type, headers=_saved_as(name))


def streamed(chunks: Iterator[bytes], name: str, media_type: str = _ANY) -> StreamingHttpResponse:
    return StreamingHttpResponse(chunks, media_type, headers=_saved_as(name))


def _saved_as(name: str) -> dict[str, str | None]:
    return {"Content-Disposition": content_disposition_header(True, name)}


class _AnyAccept(DefaultContentNegotiation):
    """The address names the format."""

    def select_renderer(self, request: Request, renderers: Any, format_suffix: Any = None) -> Any:
        return renderers[0], renderers[0].media_type


class Download(GenericAPIView[Any]):
    content_negotiation_class = _AnyAccept
