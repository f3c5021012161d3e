"""Tries a one-file exercise before students do, and says in plain words what is wrong with it."""

import re
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import TypedDict

import numpy as np

from grader.diagnosis.matching import diagnose
from grader.judging.instances import Instance, Output, examples, graded_cases, stream
from grader.judging.judge import Verdict, judge
from grader.reports.messages import catalog, say
from grader.sandbox import Limits, Reply
from grader.sandbox.one_file.serving import FLIPS
from grader.sandbox.one_file.syntax import Malformed, MistakeDescription

from . import client
from .answers import PROBES, TIES, Answers
from .building import as_exercise, case_generators
from .client import OneFile

_TRIAL_DRAWS, _LEAST_FOR_EACH = 12, 4
_SHARE_OF_TIME = (
    0.2  # Of a student's limit, for the solution. Theirs may well be five times slower.
)
_SECONDS, _SECONDS_FOR_MUTANTS = 40, 10
_MOST_SHOWN = 8
_SUGGESTED = ("labels", "sign", "order", "rotation", "span")
_SEED_WORDS = "random_state|seed|種子"
_SEED = re.compile(r"(?:random_state|seed|default_rng|RandomState)[=(](\d+)")


class Finding(TypedDict):
    key: str
    line: int
    params: dict[str, str]
    is_fault: bool  # Else it is only worth knowing, and the exercise can be published.


def prove(file: OneFile, seeds: Sequence[int], *, with_mutants: bool = True) -> list[Finding]:
    """Each step counts on those before it, so the proof ends with the first that finds a fault."""
    proof, found = _Proof(file, seeds), []
    steps = [proof.draws, proof.freedoms, proof.cases, proof.mutants][: 3 + with_mutants]
    try:
        for step in steps:
            found += [*step()]
            if any(finding["is_fault"] for finding in found):
                break
    except Malformed as error:
        found.append(fault_of(error))
    return sorted(found, key=lambda finding: not finding["is_fault"])


def fault_of(error: Malformed) -> Finding:
    return {"key": error.key, "line": error.line, "params": error.params, "is_fault": True}


def sentence(finding: Finding, language: str) -> str:
    params = defaultdict(str, finding["params"])  # A child may have left some out.
    text: str = catalog()["proof"][finding["key"]][language].format_map(params)
    line = finding["line"]
    return say(language, "one-file", "line", line=line, text=text) if line else text


def fault(key: str, line: int = 0, **params: object) -> Finding:
    return fault_of(Malformed(key, line, **params))


def note(key: str, line: int = 0, **params: object) -> Finding:
    return {**fault(key, line, **params), "is_fault": False}


class _Proof:
    def __init__(self, file: OneFile, seeds: Sequence[int]) -> None:
        self._file, self._about, self._seeds = file, file.description, seeds
        self._line, self._until = self._about["line"], time.monotonic() + _SECONDS
        self._by_generator: list[list[Answers]] = []
        self._trials: list[Answers] = []

    def draws(self) -> Iterator[Finding]:
        """Inputs just as the generators give them, before any is set aside."""
        count = len(self._about["generators"])
        for generator in range(count):
            rng, wanted = (
                stream(self._seeds[0], generator),
                max(_TRIAL_DRAWS // count, _LEAST_FOR_EACH),
            )
            self._by_generator.append(self._draw(generator, rng, wanted))
            self._trials += self._by_generator[-1]
        if all(
            len({client.digest(t.examined.args) for t in own}) == 1 for own in self._by_generator
        ):
            yield fault("inputs-constant")
        elif all(_agrees(self._trials[0], trial.solution) for trial in self._trials):
            yield fault("result-constant", self._line)

    def _draw(self, generator: int, rng: np.random.Generator, wanted: int) -> list[Answers]:
        trials: list[Answers] = []
        for seed in map(int, rng.integers(2**63, size=5 * wanted)):
            self._check_time()
            try:
                trial = Answers(
                    self._about, client.draw(self._file, generator, seed, reverses=True)
                )
            except Malformed as error:
                if error.key not in ("required", "which-signs"):
                    raise
                set_aside = error
                continue
            if not trials:
                self._check_repeats(trial, generator, seed)
            trials.append(trial)
            self._check_speed(trials)
            if len(trials) == wanted:
                return trials
        raise set_aside

    def _check_repeats(self, trial: Answers, generator: int, seed: int) -> None:
        again = client.draw(self._file, generator, seed)
        if client.digest(again.args) != client.digest(trial.examined.args):
            raise Malformed("inputs-random")
        if not trial.moved_by("again"):  # Then `freedoms` would not see it.
            trial.examined.runs["again"] = again.runs["solution"]

    def _check_speed(self, trials: list[Answers]) -> None:
        """By the median of three or more, since one run may be slow through no fault of its own."""
        seconds = np.median([trial.examined.seconds for trial in trials])
        total, most = seconds * len(case_generators(self._about)), Limits().cpu_seconds
        if len(trials) >= 3 and total > _SHARE_OF_TIME * most:
            raise Malformed("slow", self._line, seconds=f"{total:.1f}", most=most)

    def _check_time(self) -> None:
        if time.monotonic() > self._until:
            raise Malformed("proof-slow", seconds=_SECONDS)

    def freedoms(self) -> Iterator[Finding]:
        """Whether a right solution that goes another way would be refused."""
        declared = dict(zip(self._about["returns"], self._about["up_to"], strict=True))
        suggested = {
            part: found for part in declared if (found := self._suggestion(part, declared[part]))
        }
        is_random = any(trial.moved_by("again") for trial in self._trials)
        if suggested:
            freedoms = tuple((declared | suggested).values())
            option = repr(freedoms if freedoms[1:] else freedoms[0]).replace("'", '"')
            key = "suggestion-random" if is_random else "suggestion"
            yield fault(key, self._line, parts=", ".join(suggested), option=option)
        elif is_random:
            yield fault("random", self._line)
        elif 2 * sum(any(map(t.moved_by, FLIPS)) for t in self._trials) > len(self._trials):
            yield fault("sign-dependent", self._line)
        else:
            yield from self._ties()
        for part, freedom in declared.items():
            is_positive = all((trial.solution[part] >= 0).all() for trial in self._trials)
            if freedom == "sign" and is_positive and len(declared) > 1:
                yield fault("needless-sign", self._line, part=part)

    def _suggestion(self, part: str, declared: str | None) -> str | None:
        """The least freedom under which every probe's result is valid, if the part lacks it."""
        if declared == "nothing":
            return None
        trials = self._trials
        moved = [
            probe
            for probe in PROBES
            if 2 * sum(part in t.moved_by(probe) for t in trials) > len(trials)
        ]
        is_square = any(len(set(t.solution[part].shape)) < t.solution[part].ndim for t in trials)
        candidates = _SUGGESTED[: 3 if is_square or not moved else 5]
        if not (moved or declared) and any(_depends_on_row_order(t, part) for t in trials):
            moved = ["reversed"]
        for freedom in candidates if moved else ():
            fits = [all(t.explains(freedom, part, probe) for probe in moved) for t in trials]
            is_fair = freedom != "labels" or all(_are_labels(t.solution[part]) for t in trials)
            if freedom != declared and is_fair and sum(fits) >= 0.9 * len(fits):
                return freedom
        return "labels" if not declared and self._is_said_to_be_labels(part) else None

    def _is_said_to_be_labels(self, part: str) -> bool:
        """A library may number its groups in the same way whatever is probed."""
        return self._mentions("label|標籤") and all(
            _are_labels(value := trial.solution[part])
            and value.dtype.kind == "i"
            and len(value) == _rows(trial)
            for trial in self._trials
        )

    def _mentions(self, pattern: str) -> bool:
        return bool(re.search(pattern, self._about["statement"], re.I))

    def _ties(self) -> Iterator[Finding]:
        counts = [
            (sum(any(map(t.moved_by, TIES)) for t in own), len(own)) for own in self._by_generator
        ]
        tied, total = max(counts, key=lambda pair: pair[0] / pair[1])
        if 2 * tied > total:
            yield fault("ties", count=tied, total=total)
        elif tied:
            yield note(
                "some-ties", count=sum(count for count, _ in counts), total=len(self._trials)
            )

    def cases(self) -> Iterator[Finding]:
        """The examples, and the hidden cases that students will get."""
        for number in range(self._about["examples"]):
            if Answers(self._about, client.example(self._file, number)).is_ambiguous:
                raise Malformed("example-ambiguous", count=number + 1)
        exercise, found = as_exercise(self._file), dict[str, Finding]()
        examples(exercise)
        for seed in self._seeds:
            self._check_time()
            cases = graded_cases(exercise, seed)
            for mistake in self._about["mistakes"]:
                if finding := self._mistake_fault(mistake, cases):
                    found.setdefault(mistake["key"], finding)
            if found:
                break
        yield from found.values()
        yield note(f"profile-{self._about['profile']}")
        if not self._mentions(rf"(?a)\b{self._about['function']}\b"):
            yield note("not-named", name=self._about["function"])
        if any(re.fullmatch(r"result_\d+", part) for part in self._about["returns"]):
            yield note("parts-unnamed", parts=", ".join(self._about["returns"]))

    def _mistake_fault(self, mistake: MistakeDescription, cases: list[Instance]) -> Finding | None:
        name, line = mistake["function"], mistake["line"]
        replies = [
            client.examined(self._file, case.args).runs.get(f"mistake {name}") for case in cases
        ]
        verdicts = [
            judge(case, reply or Reply("crashed"))
            for case, reply in zip(cases, replies, strict=True)
        ]
        if all(verdict.outcome == "passed" for verdict in verdicts):
            return fault("mistake-unexposed", line, name=name)
        named = [diagnosis.mistake for diagnosis in diagnose(verdicts)]
        if mistake["key"] in named:
            return None
        if named:
            return fault("mistake-alike", line, name=name, other=named[0].replace("-", "_"))
        if error := next((v.reply.error for v in verdicts if v.reply.error), None):
            line = error.lines[-1] if error.lines else line
            return fault("mistake-raised", line, name=name, error=f"{error.type}: {error.message}")
        return fault("mistake-unnamed", line, name=name)

    def mutants(self) -> Iterator[Finding]:
        cases = graded_cases(as_exercise(self._file), self._seeds[0])
        until, tried, passing = time.monotonic() + _SECONDS_FOR_MUTANTS, 0, []
        for change, definition in client.mutants(self._file):
            if time.monotonic() > until:
                break
            tried += 1
            if [v.outcome for v in self._verdicts(definition, cases)] == ["passed"] * len(cases):
                passing.append(change)
            elif len(set(_SEED.findall(change))) == 2 and not self._mentions(_SEED_WORDS):
                raise Malformed("seeded", self._line)
        yield note("mutants" if passing else "no-mutants", count=len(passing), total=tried)
        yield from (note("mutant", change=change) for change in passing[:_MOST_SHOWN])

    def _verdicts(self, definition: str, cases: list[Instance]) -> list[Verdict]:
        with suppress(Malformed):
            return list(
                map(
                    judge, cases, client.solve_with(self._file, definition, [c.args for c in cases])
                )
            )
        return []


def _agrees(trial: Answers, output: Output) -> bool:
    return not trial.wrong_parts(output)


def _are_labels(value: np.ndarray) -> bool:
    return value.ndim == 1 and len(np.unique(value)) < len(value)


def _depends_on_row_order(trial: Answers, part: str) -> bool:
    """Other than by holding the numbers of rows, which the reversal changes in a known way."""
    output, expected = trial.output("reversed"), trial.solution[part]
    if not output or part not in trial.wrong_parts(output) or output[part].shape != expected.shape:
        return False
    return not np.array_equal(output[part], _rows(trial) - 1 - expected)


def _rows(trial: Answers) -> int:
    return next((len(arg) for arg in trial.examined.args if np.ndim(arg)), 0)
