import os
import sys
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser

from eigengrade.chapters.bank_checks import check_chapter, check_generated
from eigengrade.chapters.chapter import ExerciseContent, LabContent
from eigengrade.chapters.files import ContentError, describe_error
from eigengrade.chapters.lesson_checks import check_lessons
from eigengrade.chapters.library import chapters, problems
from eigengrade.site.management.arguments import exercise_name, exercise_named, whole_number
from grader.grading import shared_sandbox
from grader.judging.instances import draw
from grader.labs import prove_lab
from grader.one_file import prove
from grader.one_file.proof import sentence
from grader.sandbox import SandboxError
from grader.verify import verify_examples, verify_seed

_LEAST_QUESTION_SEEDS = 200
_PROGRESS_SECONDS = 5  # Between lines, where progress cannot be redrawn in place.


class Command(BaseCommand):
    help = "Check the content, and that each exercise, lab and question proves itself."
    requires_system_checks = ()

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "exercises", metavar="EXERCISE", nargs="*", help="a slug or a file; default: all"
        )
        parser.add_argument("--seeds", type=whole_number(1, 100_000), default=3, metavar="N")
        parser.add_argument("--questions", action="store_true", help="check only the quizzes")

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            names = list(problems())
        except ContentError as error:
            raise CommandError(f"The content has faults:\n{error}", returncode=1) from None
        names = list(dict.fromkeys(map(exercise_name, options["exercises"]))) or names
        faults = 0 if options["exercises"] else self._verify_questions(options["seeds"])
        if options["questions"]:
            sys.exit(1 if faults else 0)
        faults += 0 if options["exercises"] else self._verify_lessons()
        try:
            faults += self._verify(names, options["seeds"])
        except SandboxError as error:
            raise CommandError(f"Cannot grade safely here. {error}", returncode=2) from None
        self.stdout.write(f"{_counted(names)}, {options['seeds']} seeds each: {faults} faults")
        sys.exit(1 if faults else 0)

    def _verify_questions(self, seeds: int) -> int:
        seeds, count = max(seeds, _LEAST_QUESTION_SEEDS), 0
        for chapter in (chapter for chapter in chapters().values() if chapter.questions):
            generated = [key for key, question in chapter.questions.items() if question.draw]
            with ProcessPoolExecutor(len(os.sched_getaffinity(0)), get_context("fork")) as pool:
                found = pool.map(partial(_question_faults, chapter.key, seeds), generated)
                faults = [fault for some in found for fault in some] or [*check_chapter(chapter)]
            for fault in faults:
                self._line(f"{chapter.key}: {fault}")
            self._line(
                f"{chapter.key}: {len(chapter.questions)} questions, {len(generated)} of them "
                f"generated on {seeds} seeds each: {len(faults)} faults"
            )
            count += len(faults)
        return count

    def _verify_lessons(self) -> int:
        count = 0
        for chapter in (chapter for chapter in chapters().values() if chapter.lessons):
            faults = list(check_lessons(chapter))
            for fault in faults:
                self._line(f"{chapter.key}: {fault}")
            self._line(f"{chapter.key}: {len(chapter.lessons)} lessons: {len(faults)} faults")
            count += len(faults)
        return count

    def _verify(self, names: list[str], seeds: int) -> int:
        jobs = [(name, seed) for name in names for seed in range(seeds)]
        faults: Counter[str] = Counter()
        told: set[tuple[str, str]] = set()
        self._shown_at = time.monotonic()
        pool = ProcessPoolExecutor(len(os.sched_getaffinity(0)), get_context("fork"))
        try:
            results = zip(jobs, pool.map(_findings, jobs), strict=True)
            for done, ((name, seed), found) in enumerate(results, 1):
                for line, is_fault in found:
                    if (name, line) not in told:
                        told.add((name, line))
                        self._line(f"{name}: {line}")
                        faults[name] += is_fault
                if seed == seeds - 1:
                    self._line(f"{name}: {'FAILED' if faults[name] else 'ok'}")
                self._progress(f"[{done}/{len(jobs)}] {name}")
        finally:
            pool.shutdown(cancel_futures=True)
            self._clear()
        return faults.total()

    def _line(self, text: str) -> None:
        self._clear()
        self.stdout.write(text)
        self.stdout.flush()

    def _progress(self, text: str) -> None:
        if sys.stderr.isatty():
            self._clear()
            print(text, end="", file=sys.stderr, flush=True)
        elif time.monotonic() - self._shown_at > _PROGRESS_SECONDS:
            self._shown_at = time.monotonic()
            print(text, file=sys.stderr, flush=True)

    def _clear(self) -> None:
        if sys.stderr.isatty():
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)


def _counted(names: list[str]) -> str:
    kinds = Counter(exercise_named(name).kind for name in names)
    return (
        " and ".join(f"{n} {kind}{'s' * (n > 1)}" for kind, n in sorted(kinds.items()))
        or "0 exercises"
    )


def _question_faults(chapter: str, seeds: int, key: str) -> list[str]:
    faults = check_generated(chapters()[chapter].questions[key], seeds)
    return [f"{key}: {fault}" for fault in faults]


def _findings(job: tuple[str, int]) -> list[tuple[str, bool]]:
    """Lines to print, each with whether it is a fault."""
    name, seed = job
    content = exercise_named(name)
    try:
        if isinstance(content, LabContent):
            return [(sentence(f, "en"), f["is_fault"]) for f in prove_lab(content.file, [seed])]
        assert isinstance(content, ExerciseContent)
        if content.one_file:
            proof = prove(content.one_file, [seed], with_mutants=seed == 0)
            return [(sentence(f, "en"), f["is_fault"]) for f in proof if f["is_fault"] or seed == 0]
        return [(fault, True) for fault in _faults(content, seed)]
    finally:
        draw.cache_clear()  # No seed comes twice.


def _faults(content: ExerciseContent, seed: int) -> list[str]:
    try:
        examples = verify_examples(content.exercise) if seed == 0 else ()
        found = [f"on the examples, {fault}" for fault in examples]
        on_seed = verify_seed(shared_sandbox, content.exercise, content.starter, seed)
        return found + [f"seed {seed}: {fault}" for fault in on_seed]
    except SandboxError:
        raise
    except Exception as error:
        return [f"seed {seed}: {content.path}, {describe_error(error)}"]
