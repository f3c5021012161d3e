"""What `serve` runs. Unless it is only the web, each process also grades, and the first sweeps."""

import math
import socket
import threading
from functools import partial
from importlib import import_module
from typing import Any

from django.conf import settings
from django.core.management import CommandError
from django.core.wsgi import get_wsgi_application
from django.db import connections

from eigengrade.site import memory
from eigengrade.site.background import (
    Sweeper,
    Worker,
    give_back_memory_for_ever,
)
from eigengrade.site.connection_pool import for_a_server, use_pool
from exercises import tasks
from exercises.queue import siblings, waiting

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


def serve(listener: socket.socket, greeting: str, processes: int, *, grades: bool) -> None:
    application = get_wsgi_application()
    import_module(settings.ROOT_URLCONF)
    connections.close_all()  # A connection must not cross the fork.
    if not settings.REDIS_URL:
        siblings.connect(processes)
    for slots in tasks.SLOTS.values():
        slots.count = math.ceil(slots.count / processes)
    memory.settle()
    work = partial(_work, application, listener, processes, grades)
    Supervisor(work, processes).run(lambda: print(greeting, flush=True), listener.close)


def _work(
    application: Any,
    listener: socket.socket,
    processes: int,
    grades: bool,
    parent: Supervisor,
    number: int,
) -> None:
    use_pool(for_a_server(processes))
    threading.Thread(target=waiting.listen, args=[number], name="verdicts", daemon=True).start()
    services: list[Worker | Sweeper] = [Worker()] if grades else []
    services += [Sweeper()] if grades and number == 0 else []
    for service in services:
        service.start()
    if not grades:
        threading.Thread(target=give_back_memory_for_ever, daemon=True).start()
    server = WebServer(application, listener)
    for service in services:  # So that /healthz agrees with the greeting.
        service.has_heartbeat.wait(_FIRST_HEARTBEAT_SECONDS)
    parent.report_ready()
    try:
        server.serve_until(parent.should_stop)
    finally:
        for service in services:
            service.stop()
