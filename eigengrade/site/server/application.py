"""What `serve` runs. Unless it is only the web, its one process also grades and sweeps."""

import socket
import threading
from functools import partial
from importlib import import_module
from typing import Any

from django.conf import settings
from django.core.management import CommandError
from django.core.wsgi import get_wsgi_application
from django.db import connections

from eigengrade.site.background import (
    Sweeper,
    Worker,
    close_idle_fork_servers_for_ever,
    settle_memory,
)
from eigengrade.site.connection_pool import use_pool
from exercises.queue import waiting

from .processes import Supervisor
from .web import WebServer

_FIRST_HEARTBEAT_SECONDS = 10


def listen(host: str, port: int) -> socket.socket:
    is_v6 = ":" in host
    family = socket.AF_INET6 if is_v6 else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, dualstack_ipv6=host == "::")
    except OSError as error:
        raise CommandError(
            f"Cannot listen on {host}, port {port}: {error.strerror}. Try another --host or --port."
        ) from None


def serve(listener: socket.socket, greeting: str, web_processes: int | None) -> None:
    connections.close_all()  # A connection must not cross the fork.
    work = partial(_work, get_wsgi_application(), listener, not web_processes)
    Supervisor(work, web_processes or 1).run(lambda: print(greeting, flush=True), listener.close)


def _work(application: Any, listener: socket.socket, grades: bool, parent: Supervisor) -> None:
    use_pool()
    services: list[Worker | Sweeper] = [Worker(), Sweeper()] if grades else []
    for service in services:
        service.start()
    if not grades:
        threading.Thread(target=close_idle_fork_servers_for_ever, daemon=True).start()
    if settings.REDIS_URL:
        threading.Thread(target=waiting.listen, name="verdicts", daemon=True).start()
    import_module(settings.ROOT_URLCONF)
    server = WebServer(application, listener)
    for service in services:  # So that /healthz agrees with the greeting.
        service.has_heartbeat.wait(_FIRST_HEARTBEAT_SECONDS)
    settle_memory()
    parent.report_ready()
    try:
        server.serve_until(parent.should_stop)
    finally:
        for service in services:
            service.stop()
