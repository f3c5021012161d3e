import json
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser

from eigengrade.chapters.chapter import ExerciseContent
from eigengrade.chapters.likeness import likeness
from eigengrade.site.management.arguments import exercise_name, exercise_named
from grader.explanation import behavior_of
from grader.grading import grade, shared_sandbox
from grader.intake import Refusal, size_limit, source_from_file
from grader.sandbox import SandboxError


class Command(BaseCommand):
    help = "List the .py or .ipynb files that are alike after renaming, reformatting and dead code."
    requires_system_checks = ()

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "exercise", metavar="EXERCISE", help="a slug such as pca, or a one-file exercise"
        )
        parser.add_argument("files", metavar="FILE", nargs="+")
        parser.add_argument("--json", action="store_true", help="print one JSON object")

    def handle(self, *args: Any, **options: Any) -> None:
        content = exercise_named(exercise_name(options["exercise"]))
        if not isinstance(content, ExerciseContent):
            raise CommandError("Labs are not compared.", returncode=2)
        files = list(dict.fromkeys(options["files"]))
        sources = [self._source(file) for file in files]
        try:
            with shared_sandbox:
                found = likeness(content, sources, lambda n: _behavior(content, sources[n]))
        except SandboxError as error:
            raise CommandError(f"Cannot read code safely here. {error}", returncode=2) from None
        pairs = [vars(pair) | {"a": files[pair.a], "b": files[pair.b]} for pair in found.pairs]
        public = [{"file": files[n], "likeness": each} for n, each in found.to_solution.items()]
        if options["json"]:
            self.stdout.write(json.dumps({"pairs": pairs, "like_solution": public}))
            return
        for pair in pairs:
            self.stdout.write("{likeness:4.0%}  {a}  {b}".format_map(pair))
        for each in public:
            self.stdout.write("{likeness:4.0%}  {file}  and the solution".format_map(each))
        self.stdout.write(f"Files: {len(files)}. Pairs that are alike: {len(pairs)}.")

    def _source(self, file: str) -> str:
        """One file that holds no code does not stop the class from being compared."""
        try:
            with Path(file).open("rb") as stream:
                return source_from_file(file, stream.read(size_limit(file) + 1))
        except OSError as error:
            raise CommandError(f"{file}: {error.strerror}", returncode=2) from None
        except Refusal as refusal:
            self.stderr.write(f"{file}: Left out. {refusal.message('en')}")
            return ""


def _behavior(content: ExerciseContent, source: str) -> str:
    """As on the server, blank for a right answer and for a mistake so common that it has a name."""
    report = grade(shared_sandbox, content.exercise, source, 0)
    if report["status"] == "passed" or report["mistakes"]:
        return ""
    return behavior_of(shared_sandbox, content.exercise, source)
