"""What the commands that run until they are stopped have in common."""

import signal
import time
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser

from eigengrade.chapters.files import ContentError
from eigengrade.chapters.library import chapters
from eigengrade.site import memory
from eigengrade.site.background import Sweeper, Worker
from eigengrade.site.connection_pool import FOR_A_WORKER, use_pool
from eigengrade.site.host_checks import cannot_grade
from grader.sandbox import SandboxError

_STOPS = {signal.SIGINT, signal.SIGTERM}


class ServiceCommand(BaseCommand):
    """It never migrates or publishes: the web server does, and this waits for it."""

    service: type[Worker | Sweeper]

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--touch", type=Path, metavar="FILE", help="touch this file for as long as all is well"
        )

    def handle(self, *args: Any, touch: Path | None, **options: Any) -> None:
        asked_to_stop: list[int] = []
        for stop in _STOPS:
            signal.signal(stop, lambda number, _frame: asked_to_stop.append(number))
        use_pool(FOR_A_WORKER)
        service = self.service(touch.touch) if touch else self.service()
        try:
            chapters()
            service.start()
        except ContentError as error:
            raise CommandError(f"The content has faults:\n{error}") from None
        except SandboxError as error:
            raise cannot_grade(error) from None
        memory.settle()
        while not asked_to_stop:
            time.sleep(0.2)
        service.stop()
