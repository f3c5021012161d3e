import sys
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser

from eigengrade.chapters.files import ContentError
from eigengrade.chapters.lesson_outputs import fault_in, save_outputs
from eigengrade.chapters.library import chapters


class Command(BaseCommand):
    help = "Run these lessons' blocks of code in the sandbox, and save their outputs beside them."
    requires_system_checks = ()

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("lessons", metavar="TOPIC", nargs="+")

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            lessons = {key: each for c in chapters().values() for key, each in c.lessons.items()}
        except ContentError as error:
            raise CommandError(f"The content has faults:\n{error}", returncode=2) from None
        if unknown := set(options["lessons"]) - lessons.keys():
            raise CommandError(f"There is no lesson named {', '.join(unknown)}.", returncode=2)
        has_failed = False
        for name in options["lessons"]:
            for key, output in save_outputs(lessons[name]):
                has_failed |= bool(fault := fault_in(output))
                heading = f"{name}/{key}: {fault or 'ok'}, figures: {len(output['figures'])}"
                self.stdout.write(f"{heading}\n{output['printed']}")
        sys.exit(int(has_failed))
