from functools import partial
from typing import Any

from django.core.management import CommandParser
from django.utils import timezone

from eigengrade.courses.models import Course
from eigengrade.formats.card_rows import WAYS
from eigengrade.formats.decks import read_deck
from eigengrade.formats.records import Card, Reading
from eigengrade.imports.cards import import_cards
from eigengrade.imports.comparing import Comparison
from eigengrade.imports.models import CardImport
from eigengrade.site.management.importing import ImportCommand

_LEFT = {
    "overwrite": "Cards that stay as they are here, though the file differs",
    "restore": "Cards that stay deleted",
}


class Command(ImportCommand[Card]):
    help = "Add cards to a course's deck from an Anki package or text export, or a spreadsheet."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--overwrite", action="store_true", help="take the file's side of a conflict"
        )
        parser.add_argument("--restore", action="store_true", help="bring back deleted cards")
        for name, ways in WAYS.items():
            parser.add_argument(
                f"--{name}", choices=ways, help="for a text that leaves it in doubt"
            )

    def handle(self, *args: Any, **options: Any) -> None:
        self.read = partial(read_deck, ways={name: options[name] for name in WAYS if options[name]})
        super().handle(*args, **options)

    def store(self, course: Course, reading: Reading[Card], options: dict[str, Any]) -> int:
        source = CardImport(name=options["file"].name[:255], created_at=timezone.now())
        chosen = {flag: options[flag] for flag in _LEFT}
        comparison = Comparison(course, None, reading.items, source, **chosen)
        for flag, words in _LEFT.items():
            if comparison.counts[flag] and not chosen[flag]:
                self.stderr.write(f"{words}: {comparison.counts[flag]}. See --{flag}.")
        for name, _sign, way in (remark.key.partition("=") for remark in reading.warnings):
            if way and not options[name]:
                self.stderr.write(f"Read as with --{name} {way}. It takes {', '.join(WAYS[name])}.")
        return import_cards(None, comparison, reading.files)

    def describe(self, item: Card) -> dict[str, Any]:
        return {"front": item.front, "back": item.back, "tags": item.tags}
