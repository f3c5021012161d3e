"""Gunicorn with one threaded worker process, which also grades."""

from typing import Any

from django.conf import settings
from django.core.management import CommandError
from django.core.wsgi import get_wsgi_application
from django.db import connections
from gunicorn.app.base import BaseApplication

from .background import Background


class Server(BaseApplication):  # type: ignore[misc]
    def __init__(self, host: str, port: int, greeting: list[str]) -> None:
        self._host = f"[{host}]" if ":" in host else host
        self._port, self._greeting = port, greeting
        self._background: Background | None = None
        super().__init__()

    def load_config(self) -> None:
        options = {
            "bind": f"{self._host}:{self._port}",
            "workers": 1,  # The in-memory broker lives in one process.
            "worker_class": "gthread",
            "threads": settings.WEB_THREADS,
            "timeout": 120,
            "keepalive": 30,
            "loglevel": "warning",
            "control_socket_disable": True,
            "post_worker_init": self._started,
            "worker_exit": self._stopped,
        }
        for name, value in options.items():
            self.cfg.set(name, value)

    def load(self) -> Any:
        return get_wsgi_application()

    def run(self) -> None:
        everywhere = self._host in ("0.0.0.0", "[::]")
        if not everywhere:
            settings.ALLOWED_HOSTS.append(self._host)
        elif not settings.NAMED_HOSTS:
            if settings.HAS_MAIL:  # Or a reset link would lead wherever its asker chose.
                raise CommandError("To send mail, name the site in EIGENGRADE_ALLOWED_HOSTS.")
            settings.ALLOWED_HOSTS.append("*")
        connections.close_all()  # A connection must not cross the fork.
        super().run()

    def _started(self, worker: Any) -> None:
        self._background = Background()
        self._background.start()
        if worker.age == 1:  # Not again for a worker that replaces a dead one.
            address = f"http://{self._host}:{worker.sockets[0].getsockname()[1]}/"
            print(f"Eigengrade is ready at {address}", *self._greeting, sep="\n", flush=True)

    def _stopped(self, arbiter: Any, worker: Any) -> None:
        if self._background:
            self._background.stop()
