"""How one connection's requests are read, and what the site is told about them."""

import re
import time
from datetime import datetime
from typing import Any

from django.conf import settings
from django.utils import timezone
from waitress.buffers import OverflowableBuffer
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.task import WSGITask

from eigengrade.web.arrival import STAMP

_PASSWORD_FIELD = re.compile(rb"(?:^|&)(?:old_|new_)?password\d?=")
_LONGEST_SIGN_IN = 4096


class Body(OverflowableBuffer):  # type: ignore[misc]
    """What is over the limit is counted and dropped, and the site then refuses it by its length.

    A browser shows no answer until it has sent everything.
    """

    _length = 0

    def append(self, data: bytes) -> None:
        self._length += len(data)
        if self._length <= settings.MAX_REQUEST_BYTES:
            super().append(data)

    def __len__(self) -> int:
        return self._length


class Request(HTTPRequestParser):  # type: ignore[misc]
    arrived_at: datetime

    def parse_header(self, header_plus: bytes) -> None:
        super().parse_header(header_plus)
        if self.body_rcv is not None:
            self.body_rcv.buf = Body(self.adj.inbuf_overflow)

    def received(self, data: bytes) -> int:
        self.arrived_at = timezone.now()  # The last byte's, or one could start now and finish late.
        return int(super().received(data))

    @property
    def bytes_held(self) -> int:
        return int(min(self.body_bytes_received, settings.MAX_REQUEST_BYTES))

    @property
    def has_password(self) -> bool:
        if self.error or not 0 < self.body_bytes_received <= _LONGEST_SIGN_IN:
            return False
        return bool(_PASSWORD_FIELD.search(self.body_rcv.buf.get(_LONGEST_SIGN_IN)))


class Task(WSGITask):  # type: ignore[misc]
    def get_environment(self) -> dict[str, Any]:
        if len(self.channel.requests) > 1:  # Answers would pile up for one who never reads them.
            self.request.headers["CONNECTION"] = "close"
        environ: dict[str, Any] = super().get_environment()
        environ[STAMP] = self.request.arrived_at
        is_local = environ["REMOTE_ADDR"] in ("127.0.0.1", "::1")
        if is_local and environ.get("HTTP_X_FORWARDED_PROTO") == "https":
            environ["wsgi.url_scheme"] = "https"
        return environ


class Connection(HTTPChannel):  # type: ignore[misc]
    parser_class, task_class = Request, Task

    def write_soon(self, data: Any) -> int:
        self.last_activity = time.time()  # The time that the site took is not the client's silence.
        return int(super().write_soon(data))

    def writable(self) -> bool:
        """A thread sends its own answer. Beside it, the loop would spin and starve it."""
        is_stuck = self.total_outbufs_len >= self.adj.outbuf_high_watermark
        return bool(super().writable()) and (is_stuck or not self.requests)

    @property
    def is_owed_an_answer(self) -> bool:
        return bool(self.requests or self.total_outbufs_len)

    @property
    def waits_for_client(self) -> bool:
        """To send more, or to read what it was sent."""
        return bool(not self.requests or self.total_outbufs_len)

    @property
    def unfinished_bytes(self) -> int:
        request = self.request
        return request.bytes_held if request and not self.requests else 0
