"""What the commands that import a file have in common."""

import json
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, Generic, TypeVar

from django.core.exceptions import ValidationError
from django.core.management import BaseCommand, CommandError, CommandParser
from django.db import DatabaseError, transaction

from eigengrade.courses.models import Course
from eigengrade.formats.containers import MOST_BYTES
from eigengrade.formats.doubts import OTHER_WAYS, read_in
from eigengrade.formats.isolation import isolated
from eigengrade.formats.records import Broken, Reading
from eigengrade.imports.wording import listed, sentence
from eigengrade.web.refusals import Refused

T = TypeVar("T")


def add_import_arguments(parser: CommandParser) -> None:
    parser.add_argument("course", metavar="COURSE", help="the id in the course's address")
    parser.add_argument("file", metavar="FILE", type=Path)
    parser.add_argument("--encoding", default="utf-8-sig", metavar="E", help="such as cp950")
    parser.add_argument("--dry-run", action="store_true", help="only show what was read")
    parser.add_argument("--json", action="store_true")


def course_named(name: str) -> Course:
    try:
        return Course.objects.get(pk=name)
    except (Course.DoesNotExist, ValidationError):
        raise CommandError(f"There is no course with the id {name}.") from None
    except DatabaseError as error:
        raise CommandError(f"Cannot read the courses. Has `serve` run here? {error}") from None


class ImportCommand(BaseCommand, Generic[T]):
    read: Callable[[bytes, str], Reading[T]]

    def store(self, course: Course, reading: Reading[T], options: dict[str, Any]) -> int:
        """Says how many were new."""
        raise NotImplementedError

    def describe(self, item: T) -> dict[str, Any]:
        raise NotImplementedError

    def add_arguments(self, parser: CommandParser) -> None:
        add_import_arguments(parser)
        parser.add_argument(
            "--read", action="append", default=[], choices=OTHER_WAYS, help="where it is in doubt"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        course, path = course_named(options["course"]), options["file"]
        try:
            with path.open("rb") as stream:
                read = partial(read_in, options["read"], self.read)
                reading = isolated(read, stream.read(MOST_BYTES + 1), options["encoding"])
            with transaction.atomic():
                new = self.store(course, reading, options)
                transaction.set_rollback(options["dry_run"])
        except OSError as error:
            raise CommandError(f"{path}: {error.strerror}") from None
        except Broken as broken:
            raise CommandError(f"{path}: {sentence(broken.remark)} Nothing changed.") from None
        except Refused as refusal:
            raise CommandError(f"{refusal} Nothing changed.") from None
        for remark in [*reading.skipped, *reading.warnings]:
            self.stderr.write("".join(filter(str.isprintable, sentence(remark))))
        if options["json"]:
            remarks = {"skipped": listed(reading.skipped), "warnings": listed(reading.warnings)}
            items = list(map(self.describe, reading.items))
            self.stdout.write(json.dumps({"items": items, **remarks, "new": new}))
        else:
            verdict = "A dry run changes nothing." if options["dry_run"] else "Imported."
            known, skipped = len(reading.items) - new, len(reading.skipped)
            self.stdout.write(f"{new} new, {known} already here, {skipped} skipped. {verdict}")
