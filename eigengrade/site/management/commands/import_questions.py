from typing import Any

from django.core.management import CommandParser

from eigengrade.courses.models import Course
from eigengrade.formats.banks import read_bank
from eigengrade.formats.records import Question, Reading
from eigengrade.imports.questions import import_questions
from eigengrade.site.management.importing import ImportCommand


class Command(ImportCommand[Question]):
    help = "Add questions to a course's bank from GIFT, Aiken, Moodle XML or Canvas QTI 1.2."
    read = staticmethod(read_bank)

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--quizzes", action="store_true", help="make a quiz of each category")

    def store(self, course: Course, reading: Reading[Question], options: dict[str, Any]) -> int:
        name, as_quizzes = options["file"].name, options["quizzes"]
        return import_questions(None, course, reading, name, as_quizzes=as_quizzes)

    def describe(self, item: Question) -> dict[str, Any]:
        answers = [vars(answer) | {"weight": float(answer.weight)} for answer in item.answers]
        labels = {name: getattr(item, name) for name in ("kind", "prompt", "title", "category")}
        more = {"parts": [*map(self.describe, item.parts)], "variables": item.variables}
        return labels | {"points": float(item.points), "answers": answers, **more}
