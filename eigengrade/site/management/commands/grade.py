import json
import sys
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandParser

from eigengrade.chapters.chapter import ExerciseContent, LabContent, Problem
from eigengrade.chapters.feedback import describe, no_verdict, refused
from eigengrade.chapters.files import describe_error
from eigengrade.chapters.plaintext import report_lines
from eigengrade.site.management.arguments import exercise_name, exercise_named, whole_number
from grader.explanation import explain
from grader.grading import grade, shared_sandbox
from grader.intake import Refusal, size_limit, source_from_file
from grader.labs import grade_lab
from grader.one_file import Malformed
from grader.one_file.proof import fault_of, sentence
from grader.reports.messages import LANGUAGES
from grader.reports.report import Json
from grader.sandbox import Sandbox, SandboxError

_EXIT_CODES = {"passed": 0, "failed": 1, "system_error": 2}


class Command(BaseCommand):
    help = "Grade .py or .ipynb files in the sandbox. Exit 0 if all pass, 1 if not, 2 on an error."
    requires_system_checks = ()

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "exercise", metavar="EXERCISE", help="a slug such as pca, or a one-file exercise"
        )
        parser.add_argument("files", metavar="FILE", nargs="+")
        parser.add_argument("--seed", type=whole_number(0, 2**63 - 1), default=0, metavar="N")
        parser.add_argument("--json", action="store_true", help="print a report a line")
        parser.add_argument("--language", choices=LANGUAGES, default="en")

    def handle(self, *args: Any, **options: Any) -> None:
        name = exercise_name(options["exercise"])
        content, language, worst = exercise_named(name), options["language"], 0
        with shared_sandbox as sandbox:
            for file in options["files"]:
                report = self._report(sandbox, content, file, options["seed"], language)
                worst = max(worst, _EXIT_CODES[report["status"]])
                if options["json"]:
                    self.stdout.write(json.dumps({"file": file, **report}))
                elif report["status"] != "system_error":
                    self.stdout.write("\n".join(report_lines(file, report, language)))
        sys.exit(worst)

    def _report(
        self, sandbox: Sandbox, content: Problem, file: str, seed: int, language: str
    ) -> Json:
        try:
            with Path(file).open("rb") as stream:
                source = source_from_file(file, stream.read(size_limit(file) + 1))
            if isinstance(content, LabContent):
                return describe(grade_lab(content.file, source, seed), content, source, language)
            assert isinstance(content, ExerciseContent)
            report = grade(sandbox, content.exercise, source, seed)
            report = explain(sandbox, content.exercise, source, report)
            return describe(report, content, source, language)
        except Refusal as refusal:
            return refused(refusal, language)
        except OSError as error:
            self.stderr.write(f"{file}: {error.strerror}")
        except SandboxError as error:
            self.stderr.write(f"{file}: Cannot grade safely here. {error}")
        except Malformed as error:
            self.stderr.write(
                f"{file}: The exercise has a fault. {sentence(fault_of(error), 'en')}"
            )
        except Exception as error:
            self.stderr.write(f"{file}: The exercise's own code failed. {describe_error(error)}")
        return no_verdict("system_error")
