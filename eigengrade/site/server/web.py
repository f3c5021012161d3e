"""One process's connections and threads. No client, however slow, keeps another out."""

import resource
import socket
import time
from collections.abc import Callable
from typing import Any

from django.conf import settings
from waitress import wasyncore
from waitress.server import TcpWSGIServer
from waitress.task import ThreadedTaskDispatcher

from .reading import Connection

_MOST_CONNECTIONS = 1000  # Each turn of the loop looks at them all.
_OTHER_FILES = 384  # For the database, the sandbox and static files.
_MOST_UNFINISHED_BYTES = 256 * 2**20
_SILENT_SECONDS = 30
_FIRST_WORD_SECONDS = 1
_TURN_SECONDS = 0.25
_BUSY_SECONDS = 0.01
_STOP_SECONDS = 15


class WebServer(TcpWSGIServer):  # type: ignore[misc]
    channel_class = Connection

    def __init__(self, application: Any, listener: socket.socket) -> None:
        self._room, self._next_tidying = _room_for_connections(), 0.0
        # A class that signs in together queues here, and not in front of work that is due.
        self._sign_ins = ThreadedTaskDispatcher()
        self._sign_ins.set_thread_count(settings.HASHES_AT_ONCE)
        super().__init__(
            application,
            _sock=listener,
            sockinfo=(listener.family, listener.type, listener.proto, listener.getsockname()),
            bind_socket=False,
            threads=settings.WEB_THREADS,
            connection_limit=self._room + 2,  # It counts the listener and its own alarm.
            backlog=2048,
            recv_bytes=2**16,
            max_request_header_size=2**16,
            inbuf_overflow=2**17,
            clear_untrusted_proxy_headers=False,  # The settings say whether they are believed.
            log_socket_errors=False,
            ident="",
        )

    def add_task(self, connection: Connection) -> None:
        threads = self._sign_ins if connection.requests[0].has_password else self.task_dispatcher
        threads.add_task(connection)

    def serve_until(self, should_stop: Callable[[], bool]) -> None:
        """Then it answers the requests that it has, and takes no new connection."""
        while not should_stop():
            self._turn()
        self.accepting = False
        self.del_channel()
        self.socket.close()
        deadline = time.monotonic() + _STOP_SECONDS
        while time.monotonic() < deadline and any(c.is_owed_an_answer for c in self._connections):
            self._turn()
        for connection in self._connections:
            connection.handle_close()

    @property
    def _connections(self) -> list[Connection]:
        return list(self.active_channels.values())

    def _turn(self) -> None:
        now = time.time()
        if len(self.active_channels) >= self._room:
            self._make_room(now)
        if not 0 < self._next_tidying - now <= _TURN_SECONDS:
            self._next_tidying = now + _TURN_SECONDS
            self._drop_stalled(now)
        if len(self.task_dispatcher.queue) > settings.WEB_THREADS:  # Then fewer turns do as well.
            time.sleep(_BUSY_SECONDS)
        wasyncore.poll2(_TURN_SECONDS, self._map)

    def _quietest_first(self) -> list[Connection]:
        waiting = (c for c in self._connections if c.waits_for_client)
        return sorted(waiting, key=lambda connection: connection.last_activity)

    def _make_room(self, now: float) -> None:
        had_time = (
            c for c in self._quietest_first() if now - c.creation_time > _FIRST_WORD_SECONDS
        )
        if quietest := next(had_time, None):
            quietest.handle_close()

    def _drop_stalled(self, now: float) -> None:
        waiting = self._quietest_first()
        excess = sum(c.unfinished_bytes for c in waiting) - _MOST_UNFINISHED_BYTES
        for connection in waiting:
            held = connection.unfinished_bytes
            if now - connection.last_activity > _SILENT_SECONDS or (held and excess > 0):
                excess -= held
                connection.handle_close()


def _room_for_connections() -> int:
    """Each may need a second file, for a large body."""
    allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    allowed = max(allowed, min(most, _OTHER_FILES + 2 * _MOST_CONNECTIONS))
    resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, most))
    return max(16, min(_MOST_CONNECTIONS, (allowed - _OTHER_FILES) // 2))
