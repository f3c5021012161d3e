"""Runs a submission's top level one statement at a time, so that one failure is only a note."""

import __future__

import ast
import re
import sys
from collections.abc import Callable, Iterator
from copy import copy
from types import CodeType, ModuleType
from typing import Any

from .replies import MAX_NOTES
from .tracebacks import FILENAME, describe
from .wire import Header

CELL_MARK = re.compile(r"^# %% \[cell (\d{1,9})\]$", re.MULTILINE)
_MAGIC = re.compile(r"(\s*)(?:(?:\w[\w, ]*=\s*)?(?:!(?!=)|%%?[A-Za-z])|\?|[\w.]+\?\??\s*$)")
_TIMED = re.compile(r"^(\s*)%time\s+(?=\S)")


def cell_heading(number: int) -> str:
    """The comment that opens a notebook's cell in the source made from it."""
    return f"# %% [cell {number}]"


class Program:
    """A submission being loaded. Raises SyntaxError unless that is confined to a notebook cell."""

    def __init__(self, source: str) -> None:
        self.notes: list[Header] = []
        self._statements: list[CodeType] = []
        starts = [mark.start() for mark in CELL_MARK.finditer(source)]
        lines_before = 0
        for start, end in zip([0, *starts], [*starts, len(source)], strict=True):
            try:
                self._statements += self._compile("\n" * lines_before + source[start:end])
            except SyntaxError as error:
                if not starts:
                    raise
                self._note("cell", describe(error))
            lines_before += source.count("\n", start, end)

    def run(self, name: str) -> Callable[..., Any] | None:
        """Run the top level, and return the last function that was given this name."""
        module = sys.modules["submission"] = ModuleType("submission")  # So a main block is skipped.
        function = None
        for statement in self._statements:
            try:
                exec(statement, vars(module))
            except BaseException as error:
                self._note("statement", describe(error))
            if callable(vars(module).get(name)):
                function = vars(module)[name]
        if function:  # Notebooks often go on with `silhouette = silhouette(X, labels)`.
            vars(module)[name] = function
        return function

    def _compile(self, text: str) -> list[CodeType]:
        # Annotations are left unevaluated: they may name a package that is not available.
        flags = __future__.annotations.compiler_flag
        return [
            compile(ast.Module([statement], []), FILENAME, "exec", flags, dont_inherit=True)
            for statement in _with_single_imports(self._parse(text).body)
        ]

    def _parse(self, text: str) -> ast.Module:
        """Parse, dropping IPython's magics. Only a line that Python rejects is taken for one."""
        lines = text.split("\n")
        while True:
            try:
                return ast.parse("\n".join(lines), FILENAME)
            except SyntaxError as error:
                index = min(error.lineno or 1, len(lines)) - 1
                if not _drop_magic(lines, index):
                    raise
                if lines[index].strip() == "pass":
                    self._note("magic", {"type": "", "message": "", "lines": [index + 1]})

    def _note(self, why: str, error: Header) -> None:
        if len(self.notes) == MAX_NOTES and why != "magic":
            self.notes = [note for note in self.notes if note["why"] != "magic"]
        if len(self.notes) < MAX_NOTES:
            self.notes.append({"why": why, **error})


def _drop_magic(lines: list[str], index: int) -> bool:
    line = lines[index]
    if _TIMED.match(line):
        lines[index] = _TIMED.sub(r"\1", line)
        return True
    if not (magic := _MAGIC.match(line)):
        return False
    lines[index] = f"{magic[1]}pass"
    while line.endswith("\\") and index + 1 < len(lines):
        index += 1
        line, lines[index] = lines[index], ""
    return True


def _with_single_imports(statements: list[ast.stmt]) -> Iterator[ast.stmt]:
    """Split `import pandas, numpy`, so that the first does not take the second down with it."""
    for statement in statements:
        if isinstance(statement, ast.Import | ast.ImportFrom):
            for name in statement.names:
                single = copy(statement)
                single.names = [name]
                yield single
        else:
            yield statement
