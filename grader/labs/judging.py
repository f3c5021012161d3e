"""Judges each step by what the author's function makes of the student's own earlier results.

So whatever an earlier step left free, such as a sign, a divisor or the names of clusters, is
followed through, and a second mistake is named although it comes after a first.
"""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from grader.answers import Flaw
from grader.sandbox import Opaque
from grader.sandbox.labs.description import BY_MACHINE, Function, LabMistake, Step
from grader.sandbox.labs.values import Value
from grader.sandbox.one_file.syntax import Malformed

from .author import Author
from .comparing import fitted, is_same

Lookup = Callable[[str], Value]


@dataclass(frozen=True)
class Verdict:
    outcome: str  # passed, wrong, missing, follows (from a wrong result) or waiting (for one)
    flaw: Flaw | None = None
    mistake: str = ""
    because_of: tuple[str, ...] = ()  # The earlier steps that it follows from or waits for.


@np.errstate(all="ignore")
def judge_steps(author: Author, given: Mapping[str, Value | Opaque]) -> dict[str, Verdict]:
    judge = Judge(author)
    return {name: judge.verdict(name, given[name]) for name in judge.steps}


class Judge:
    """Ask for verdicts in the order of the steps."""

    def __init__(self, author: Author) -> None:
        self._author, listed = author, author.file.description["steps"]
        self.steps = {step["function"]: step for step in listed if step["kind"] in BY_MACHINE}
        self._own: dict[str, Value] = {}  # The student's results that can be built on.
        self._right: set[str] = set()
        self._recognized: set[str] = set()  # Right, or wrong only by mistakes that have names.

    def right(self, name: str) -> Value:
        """The student's own result if it is right, and else the author's."""
        if name in self._right:
            return self._own[name]
        return one_member(self.call(self.steps[name], self.right))

    def call(self, function: Function | LabMistake, lookup: Lookup) -> Value:
        names = (name for name in function["parameters"] if name in self.steps)
        return self._author.call(function, {name: lookup(name) for name in names})

    def verdict(self, name: str, value: Value | Opaque) -> Verdict:
        step = self.steps[name]
        if isinstance(value, Opaque):
            if value.why == "missing":
                return Verdict("missing")
            return Verdict("wrong", Flaw(f"step-{value.why}", {"type": value.type}))
        inputs = self._inputs(step)
        unsound = tuple(each for each in inputs if each not in self._right)
        lacking = tuple(each for each in inputs if each not in self._own)
        is_claim = step["kind"] == "claim"
        if is_claim and lacking:
            return Verdict("waiting", because_of=lacking)
        if not (is_claim and unsound) and self._is_valid(step, value, self.right):
            if not self._keep(step, value, self.right, is_recognized=True):
                self._right.add(
                    name
                )  # An alternative may have another shape, and then ours stands in.
            return Verdict("passed")
        is_traced = self._recognized.issuperset(each for each in inputs if each in self._own)
        with suppress(Malformed):  # The author's code need not cope with a wrong result.
            if unsound and self._is_valid(step, value, self._theirs):
                self._keep(step, value, self._theirs, is_recognized=is_traced)
                return Verdict(
                    "passed" if is_claim and is_traced else "follows", because_of=unsound
                )
        mistake = self._mistake(step, value)
        flaw = self._keep(step, value, self._theirs, is_recognized=bool(mistake) and is_traced)
        if lacking and not (mistake or flaw):
            return Verdict("waiting", because_of=lacking)
        return Verdict("wrong", flaw, mistake)

    def _inputs(self, step: Step) -> list[str]:
        names = step["parameters"] + (step["accepts"]["parameters"] if step["accepts"] else [])
        return [name for name in self.steps if name in names and name != step["function"]]

    def _theirs(self, name: str) -> Value:
        return self._own.get(name) or self.right(name)

    def _is_valid(self, step: Step, value: Value, lookup: Lookup) -> bool:
        if not step["accepts"]:
            ways = (step, *step["alternatives"])
            return any(is_same(value, self.call(way, lookup), step) for way in ways)
        if isinstance(fit := fitted(value, self.call(step, lookup), step), Flaw):
            return False
        try:
            said = self.call(step["accepts"], lambda n: fit if n == step["function"] else lookup(n))
        except Malformed as error:
            if error.key != "step-raised":
                raise
            return False  # Such as a silhouette of one cluster.
        return said.cells.shape == () and not said.is_text and bool(said.cells)

    def _mistake(self, step: Step, value: Value) -> str:
        for mistake in step["mistakes"]:
            with suppress(Malformed):
                if is_same(value, self.call(mistake, self._theirs), step):
                    return mistake["key"]
        return ""

    def _keep(
        self, step: Step, value: Value, lookup: Lookup, *, is_recognized: bool
    ) -> Flaw | None:
        """For later steps to be judged by. Gives the reason, if it cannot be."""
        try:
            fit = fitted(value, self.call(step, lookup), step)
        except Malformed:
            fit = fitted(value, self.call(step, self.right), step)
        if isinstance(fit, Flaw):
            return fit
        self._own[step["function"]] = fit
        self._recognized |= {step["function"]} if is_recognized else set()
        return None


def one_member(value: Value) -> Value:
    """A set holds answers that are equally right."""
    return Value(np.sort(value.cells, axis=None)[:1].reshape(())) if value.form == "set" else value
