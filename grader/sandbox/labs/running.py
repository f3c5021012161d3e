"""Runs a student's cells from the top, as a notebook would, and says what each step came to."""

import ast
import importlib
import pickle
import re
import sys
import time
from bisect import bisect_left
from collections.abc import Iterator
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, field
from types import ModuleType
from typing import Any

from .. import plotting
from ..alarm import OutOfTime, cpu_limit
from ..causes import CONTEXT, Context
from ..environment import Output, capture_output
from ..loading.cells import CELL_MARK
from ..loading.program import execute, top_level
from ..loading.reading import Reading
from ..loading.steps import Step, compile_statement, make_steps
from ..one_file.loading import provide
from ..replies import Opaque, read_text
from ..tracebacks import FILENAME, describe
from ..wire import Header
from . import figures
from .description import BY_MACHINE
from .values import packed, table_of, value_of

CODE_SECONDS, FIGURE_SECONDS = 20, 6
LONGEST_ANSWER, MOST_PRINTED, MOST_ERRORS = 10_000, 4_000, 3  # For each step.
OPENING = ""  # Stands for a step, for the cells that come before the first.

STEP_MARK = re.compile(r"^# \[lab ([\w-]+)\] ?(\w*)", re.M)


def step_mark(lab: str, step: str) -> str:
    """The comment that says which step a cell is for."""
    return f"# [lab {lab}] {step}".rstrip()


@dataclass
class _Cell:
    start: int  # The number of lines before it.
    lab: str | None
    step: str | None
    statements: list[Step] = field(default_factory=list)


@dataclass
class _Shown:
    """By the cells of one step."""

    printed: str = ""
    errors: list[Header] = field(default_factory=list)
    figures: list[Any] = field(default_factory=list)
    left: dict[str, Any] | None = None  # Its value when the next step began.


class Notebook:
    def __init__(self, job: dict[str, Any]) -> None:
        self._job, self._kinds = job, dict(job["steps"])
        self._cells = [cell for cell in _cells(job["source"]) if cell.lab in (None, job["key"])]
        self._shown = {name: _Shown() for name in (OPENING, *self._kinds)}
        self._step, self._is_out_of_time = OPENING, False
        self._output = Output(self._print, MOST_PRINTED)

    def written_out(self) -> dict[str, str]:
        """The answers that are plain strings. They are sent first, so that no crash loses one."""
        return {
            name: read_text(statement.value.value, LONGEST_ANSWER + 1)
            for cell in self._cells
            for statement in cell.statements
            for name in statement.names.binds
            if self._kinds.get(name) == "written"
            and isinstance(statement.value, ast.Constant)
            and isinstance(statement.value.value, str)
        }

    def run(self) -> dict[str, Any]:
        names = self._namespace()
        try:
            with cpu_limit(CODE_SECONDS):
                for cell in self._cells:
                    self._run_cell(cell, names)
        except OutOfTime as error:
            self._is_out_of_time = True
            self._shown[self._step].errors.insert(0, describe(error))
        steps = {name: self._result(name, names) for name in self._shown}
        self._save_figures(steps, names)
        return {
            "steps": steps,
            "is_out_of_time": self._is_out_of_time,
            "seconds": time.process_time(),
        }

    def _namespace(self) -> dict[str, Any]:
        if modules := self._job.get("modules"):  # An author's own answer imports them.
            provide(modules)
        plotting.draw_at_once(on_show=self._take_figures)
        capture_output(self._output)
        module = sys.modules["submission"] = ModuleType("submission")
        self._context = vars(module)[CONTEXT] = Context([])
        vars(module).update({name: table_of(table) for name, table in self._job["sample"].items()})
        return vars(module)

    def _run_cell(self, cell: _Cell, names: dict[str, Any]) -> None:
        """It goes on after an error, since a failed import or download seldom spoils the rest."""
        assigned = (name for s in cell.statements for name in s.names.binds if name in self._kinds)
        step = next(assigned, self._step)
        if cell.step is not None and cell.step in self._shown:
            step, self._shown[cell.step] = cell.step, _Shown()  # It may be run a second time.
        if step != self._step and self._kinds.get(self._step) in BY_MACHINE:
            ended = self._shown[self._step]
            ended.left = ended.left or deepcopy(_packed(names.get(self._step), may_use_up=False))
        self._step = step
        self._output.budget = max(0, MOST_PRINTED - len(self._shown[self._step].printed))
        runnable = dict(top_level(cell.statements))
        for statement in cell.statements:
            if statement.broken:
                self._note(statement, statement.broken.error)
            elif statement in runnable:
                code = _compiled(runnable[statement], is_last=statement is cell.statements[-1])
                if error := execute(code, names):
                    self._note(statement, error)
        self._take_figures()

    def _note(self, statement: Step, error: BaseException) -> None:
        described = describe(error)
        if described not in self._context.failures.values():  # Else it only follows from that.
            self._shown[self._step].errors.append(described)
        self._context.failures.update(dict.fromkeys(statement.names.binds, described))

    def _print(self, text: str) -> None:
        self._shown[self._step].printed += text

    def _take_figures(self) -> None:
        self._shown[self._step].figures += figures.take_open()

    def _result(self, name: str, names: dict[str, Any]) -> dict[str, Any]:
        shown, kind, thing = self._shown[name], self._kinds.get(name), names.get(name)
        result = {"printed": shown.printed, "errors": shown.errors[:MOST_ERRORS], "figures": []}
        if kind == "written" and isinstance(thing, str):
            return result | {"text": thing[: LONGEST_ANSWER + 1]}
        if kind not in BY_MACHINE:
            return result
        try:
            with cpu_limit(1):  # It may be a generator with no end.
                value = _packed(thing, may_use_up=True)
        except OutOfTime:
            value = packed(Opaque("type", type(thing).__name__))
        is_changed = shown.left and pickle.dumps(shown.left) != pickle.dumps(value)
        return result | {"value": value} | ({"earlier": shown.left} if is_changed else {})

    def _save_figures(self, steps: dict[str, Any], names: dict[str, Any]) -> None:
        """Those that are to be marked come first. The others are only for a student to look at."""
        drawn = [name for name, kind in self._kinds.items() if kind == "drawn"]
        others = [name for name in steps if name not in drawn and self._job["shows_all"]]
        wanted = [(name, each) for name in drawn + others for each in self._figures_of(name, names)]
        until = time.process_time() + FIGURE_SECONDS
        for number, (name, figure) in enumerate(wanted):
            saved, left = None, until - time.process_time()
            try:
                if number < figures.MOST_FIGURES and left > 0:
                    with cpu_limit(left):
                        saved = figures.saved(figure)
            except OutOfTime:
                pass
            except Exception as error:  # Such as a label with a formula that cannot be drawn.
                steps[name]["errors"] = [*steps[name]["errors"], describe(error)][:MOST_ERRORS]
                continue
            steps[name]["figures"].append(saved)

    def _figures_of(self, name: str, names: dict[str, Any]) -> list[Any]:
        own = figures.figure_in(names.get(name)) if self._kinds.get(name) == "drawn" else None
        found = dict.fromkeys(filter(None, [own, *self._shown[name].figures]))
        return [each for each in found if not figures.is_blank(each)][: figures.MOST_FOR_A_STEP]


def _packed(thing: Any, *, may_use_up: bool) -> dict[str, Any]:
    if may_use_up or not isinstance(thing, Iterator):
        with suppress(Exception):
            return packed(value_of(thing))
    return packed(Opaque("type", type(thing).__name__))


def _cells(source: str) -> list[_Cell]:
    cells = [*_empty_cells(source)]
    starts = [cell.start for cell in cells]
    for statement in make_steps(Reading(source).statements):
        place = bisect_left(starts, statement.top.node.lineno) - 1
        cells[max(place, 0)].statements.append(statement)
    return cells


def _empty_cells(source: str) -> Iterator[_Cell]:
    """A script that was exported from a notebook has lost its cells, but kept the steps' marks."""
    yield _Cell(0, None, None)
    for index, line in enumerate(source.split("\n")):
        if mark := STEP_MARK.match(line):
            yield _Cell(index, mark[1], mark[2])
        elif CELL_MARK.match(line):
            yield _Cell(index, None, None)


def _compiled(statement: ast.stmt, *, is_last: bool) -> Any:
    """A cell's last expression is printed."""
    is_awaited = any(isinstance(node, ast.Await) for node in ast.walk(statement))
    if is_last and isinstance(statement, ast.Expr) and not is_awaited:
        sys.displayhook = _show
        return compile(ast.Interactive([statement]), FILENAME, "single", dont_inherit=True)
    return compile_statement(statement)


def _show(thing: Any) -> None:
    """Not what a drawing call returns, which a notebook shows only for want of a semicolon."""
    first = thing[0] if isinstance(thing, list | tuple) and thing else thing
    is_dendrogram = isinstance(thing, dict) and "icoord" in thing
    is_drawing = isinstance(first, importlib.import_module("matplotlib.artist").Artist)
    if not (thing is None or thing is ... or is_drawing or is_dendrogram):
        print(repr(thing))
