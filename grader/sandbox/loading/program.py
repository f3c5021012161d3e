"""Runs a function's last definition and what it needs, and nothing else of a submission."""

import ast
import sys
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from inspect import CO_COROUTINE
from types import CodeType, ModuleType
from typing import Any

from ..alarm import OutOfTime, cpu_limit
from ..causes import CONTEXT, Context
from ..profiles import EXTRAS
from ..replies import MAX_NOTES
from ..tracebacks import describe
from ..wire import Header
from .needs import Needs, last_definition
from .reading import Reading
from .steps import Step, compile_statement, make_steps, pruned


class Program:
    """A submission, read for one function. Raises SyntaxError if what that needs is broken."""

    def __init__(self, source: str, function_name: str, *, is_second: bool = False) -> None:
        self._is_second, self.is_ambiguous = is_second, False  # See `Needs`.
        reading = Reading(source)
        self._name = function_name
        self._files = {name: make_steps(body) for name, body in reading.files.items()}
        self._steps = self._with_its_file(make_steps(reading.statements))
        self._notes = [_note("magic", line) for line in reading.skipped_magics]
        self._needed = self._find_needed()
        self._raise_if_broken()
        self._context = Context([step.star_module for step in self._needed if step.star_module])
        broken = dict.fromkeys(step.broken.error for step in self._steps if step.broken)
        self._notes += [{"why": "broken", **describe(error)} for error in broken]
        self.needed: list[ast.stmt] = [statement for _, statement in top_level(self._needed)]
        self.packages = self._packages(self._needed)

    @property
    def notes(self) -> list[Header]:
        """By line. Where there are too many, those about magics go first."""
        kept = sorted(self._notes, key=lambda note: note["why"] == "magic")[:MAX_NOTES]
        return sorted(kept, key=lambda note: note["lines"][:1])

    def run(self) -> Callable[..., Any] | None:
        """Define the function. A statement that fails is noted, as the function may not mind."""
        namespace = self._namespace()
        for step, statement in top_level(self._needed):
            if error := execute(step.code or compile_statement(statement), namespace):
                self._note_failure(step, error)
        return self._function(namespace)

    def run_everything(self, seconds: float) -> None:
        """Run the whole top level for what it prints, until it has used so much CPU time."""
        used = set().union(*(s.names.reads | s.names.reads_later for s in self._steps))
        steps = [s for s in self._steps if not (s.is_import and s.names.binds - used)]
        line = 1
        try:
            with cpu_limit(seconds):
                namespace = self._namespace()
                for step, statement in top_level(steps):
                    line = statement.lineno
                    error = execute(step.code or compile_statement(statement), namespace)
                    if error and step not in self._needed:
                        self._note_failure(step, error)
        except OutOfTime:
            self._notes.append(_note("stopped", line))

    def why_missing(self) -> Header | None:
        """The error of its definition. A failed `pca = PCA(2)` was never meant as one."""
        step = last_definition(self._steps, self._name)
        is_meant = step and (step.is_definition or step.is_import)
        return self._context.failures.get(self._name) if is_meant else None

    def define(self, codes: Sequence[CodeType]) -> Callable[..., Any] | None:
        """Run `needed`, compiled and perhaps edited, in a fresh namespace."""
        namespace = self._namespace()
        for code in codes:
            execute(code, namespace)
        return self._function(namespace)

    def _note_failure(self, step: Step, error: BaseException) -> None:
        described, failures = describe(error), self._context.failures
        if described in failures.values():
            pass  # It only follows from an earlier failure.
        elif described.get("cause") == "unavailable" and described["name"] in EXTRAS:
            self._notes.append(_note("extras", step.node.lineno))
        else:
            self._notes.append({"why": "statement", **described})
        if step.star_module:  # It may have had any name, so the NameError itself stays in view.
            failures["*"] = {key: described[key] for key in ("cause", "name") if key in described}
        for name in (n for inner in self._steps if inner.top is step for n in inner.names.binds):
            failures[name] = {"cause": "needed", "name": name} | described

    def _find_needed(self) -> list[Step]:
        if not (definition := last_definition(self._steps, self._name)):
            return [step for step in self._steps if step.star_module]
        needs = Needs(self._steps, definition, self._name, is_second=self._is_second)
        needed, self.is_ambiguous = needs.steps(), needs.is_ambiguous
        self._notes += [_note("reused", step.node.lineno) for step in needs.passed_over]
        return needed

    def _raise_if_broken(self) -> None:
        """Where no definition is found at all, a broken statement is the likeliest reason."""
        is_defined = any(self._name in step.names.binds for step in self._needed)
        for step in self._needed if is_defined else self._steps:
            if step.broken and (is_defined or self._name in step.broken.text):
                raise step.broken.error

    def _with_its_file(self, steps: list[Step]) -> list[Step]:
        """The function may be in a file that the notebook writes, and then imports or not."""
        files = {n: body for n, body in self._files.items() if last_definition(body, self._name)}
        if not files:
            return steps
        definition = last_definition(steps, self._name)
        if not (definition and definition.is_definition):
            definition = None
        for step in reversed(steps[steps.index(definition) + 1 :] if definition else steps):
            is_taken = step.star_module or self._name in step.names.binds
            if is_taken and isinstance(step.node, ast.ImportFrom) and step.node.module in files:
                return steps[: steps.index(step)] + files[step.node.module]
        return steps if definition else steps + [*files.values()][-1]

    def _packages(self, steps: Iterable[Step]) -> set[str]:
        packages = {package for step in steps for package in step.names.packages}
        for name, body in reversed(self._files.items()):
            if name in packages:
                packages.update(*(step.names.packages for step in body))
        return packages

    def _namespace(self) -> dict[str, Any]:
        for name, body in self._files.items():
            if name in self.packages:
                module = sys.modules[name] = ModuleType(name)
                for step, statement in top_level([s for s in body if not s.is_in_main_block]):
                    execute(step.code or compile_statement(statement), vars(module))
        module = sys.modules["submission"] = ModuleType("submission")
        vars(module)[CONTEXT] = self._context
        return vars(module)

    def _function(self, namespace: dict[str, Any]) -> Callable[..., Any] | None:
        function = namespace.get(self._name)
        return function if callable(function) else None


def top_level(steps: list[Step]) -> list[tuple[Step, ast.stmt]]:
    kept = {step.node for step in steps}
    return [(s, pruned(s.node, kept)) for s in steps if not (s.parent or s.broken)]


def execute(code: CodeType, namespace: dict[str, Any]) -> BaseException | None:
    try:
        result = eval(code, namespace)
        with suppress(StopIteration):
            while code.co_flags & CO_COROUTINE:  # A top-level `await`.
                result.send(None)
    except (Exception, SystemExit) as error:
        return error
    return None


def _note(why: str, line: int) -> Header:
    return {"why": why, "type": "", "message": "", "lines": [line]}
