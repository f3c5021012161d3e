"""Names the mistakes that a submission's outputs show. No name is better than a wrong one.

A mistake is about the first part that it describes. It is named if that part is what the mistake
would return on every case that can tell, and is wrong on at least one. Its other parts are its
consequences: where they match too, no later mistake is blamed for them.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import zip_longest

import numpy as np

from grader.answers.base import AnswerSet
from grader.authoring.exercise import Parts, Pattern
from grader.authoring.screening import Unsuitable
from grader.judging.instances import Form, holds, resolve
from grader.judging.judge import Verdict

from .hypotheses import Hypothesis, single_hypotheses

# A second slip, such as an epsilon in a denominator, may change a mistake's output on an edge
# case. One such case is forgiven for every so many that match exactly.
_MATCHES_PER_EXCEPTION = 4


class Evidence(Enum):
    SILENT = auto()
    SHOWS = auto()  # Wrong, in just this way.
    DIFFERS = auto()  # Wrong, in another way.
    REFUTES = auto()


@dataclass(frozen=True)
class Diagnosis:
    hypothesis: Hypothesis
    parts: tuple[str, ...]
    cases: frozenset[str]  # That show it in the first of those parts.
    explained: frozenset[tuple[str, str]] = frozenset()  # Cases and parts, with the consequences.

    @property
    def mistake(self) -> str:
        return self.hypothesis.mistakes[0]

    @property
    def reach(self) -> int:
        return len(self.parts) * len(self.cases)


@np.errstate(all="ignore")
def diagnose(verdicts: Sequence[Verdict], *, few_cases: bool = False) -> list[Diagnosis]:
    """The one that explains most comes first.

    Of two that explain the same part, the one declared first wins; with `few_cases`, neither does.
    """
    returned = comparable(verdicts)
    unexplained = {part for verdict in returned for part in verdict.flaws}
    named: list[Diagnosis] = []
    for ways in single_hypotheses(returned[0].instance.exercise).values() if unexplained else ():
        if not (unexplained or few_cases):
            break
        matches = (match for hypothesis in ways for match in _matches(hypothesis, returned))
        found = max(matches, key=lambda diagnosis: len(diagnosis.parts), default=None)
        if found and found.parts[0] in unexplained:
            named.append(found)
            unexplained -= set(found.parts)
        elif found and few_cases:
            named = [rival for rival in named if rival.parts[0] != found.parts[0]]
    told = {diagnosis.mistake for diagnosis in named}
    named += [found for found in _behind_exceptions(verdicts) if found.mistake not in told]
    return sorted(named, key=lambda diagnosis: -diagnosis.reach)


def comparable(verdicts: Sequence[Verdict]) -> list[Verdict]:
    """Those that hold numbers, unless most do not."""
    returned = [verdict for verdict in verdicts if verdict.output or verdict.misshapen]
    return returned if 2 * len(returned) >= len(verdicts) else []


def evidence(hypothesis: Hypothesis, variant: int, part: str, verdict: Verdict) -> Evidence:
    if (key := (hypothesis, variant, part)) not in verdict.evidence:
        forms = verdict.instance.forms(hypothesis)
        verdict.evidence[key] = _weigh(part, forms[variant] if forms[variant:] else None, verdict)
    found: Evidence = verdict.evidence[key]
    return found


def cases_showing(
    hypothesis: Hypothesis, variant: int, verdicts: Sequence[Verdict], part: str
) -> frozenset[str]:
    """Empty unless the other cases agree."""
    showing, exceptions = set(), 0
    for verdict in verdicts:
        found = evidence(hypothesis, variant, part, verdict)
        exceptions += found is Evidence.DIFFERS
        if found is Evidence.REFUTES or exceptions * _MATCHES_PER_EXCEPTION > len(verdicts):
            return frozenset()
        if found is Evidence.SHOWS:
            showing.add(verdict.instance.key)
    return frozenset(showing if exceptions * _MATCHES_PER_EXCEPTION <= len(showing) else ())


def diagnosis_of(
    hypothesis: Hypothesis, variant: int, verdicts: Sequence[Verdict], parts: Sequence[str]
) -> Diagnosis | None:
    """If it explains the first of these parts, with those of the others that it explains too."""
    if not (first := cases_showing(hypothesis, variant, verdicts, parts[0])):
        return None
    cases = {part: cases_showing(hypothesis, variant, verdicts, part) for part in parts}
    explained = frozenset((key, part) for part in parts for key in cases[part])
    return Diagnosis(hypothesis, tuple(filter(cases.get, parts)), first, explained)


def described_parts(form: Parts | Pattern) -> list[str]:
    return list(form.parts[:1] if isinstance(form, Pattern) else form)


def _matches(hypothesis: Hypothesis, verdicts: list[Verdict]) -> Iterator[Diagnosis]:
    variants = zip_longest(*(verdict.instance.forms(hypothesis) for verdict in verdicts))
    for number, forms in enumerate(variants):
        parts = next((described_parts(form) for form in forms if form), [])
        if not hypothesis.function:  # A setting describes every part, and alters some.
            cases = [verdict.instance for verdict in verdicts]
            parts = [p for p in parts if any(p in case.altered_by(hypothesis) for case in cases)]
        if parts and (found := diagnosis_of(hypothesis, number, verdicts, parts)):
            yield found


def _behind_exceptions(verdicts: Sequence[Verdict]) -> Iterator[Diagnosis]:
    """A mistake that says what it raises, if that is raised on just the cases that expose it."""
    errors = {
        v.instance: v.reply.error for v in verdicts if v.outcome == "raised" and v.reply.error
    }
    if not (first := next(iter(errors), None)) or len(errors) == len(verdicts):
        return
    for way in (way for ways in single_hypotheses(first.exercise).values() for way in ways):
        for form in first.forms(way):
            if isinstance(form, Pattern) and form.raises:
                raising = {case for case in errors if errors[case].type == form.raises.__name__}
                exposing = {v.instance for v in verdicts if v.instance.altered_by(way)}
                if raising and raising == exposing:
                    keys = frozenset(case.key for case in raising)
                    yield Diagnosis(way, tuple(described_parts(form)), keys)


def _weigh(part: str, form: Form, verdict: Verdict) -> Evidence:
    flaw = verdict.flaws.get(part)
    if form is None or (flaw and flaw.key == "complex"):
        return Evidence.SILENT
    if part not in verdict.output:
        return Evidence.SHOWS if _fits_misshapen(part, form, verdict) else Evidence.DIFFERS
    try:
        fits = _fits(part, form, verdict)
    except Unsuitable:
        fits = None
    if fits is None:
        return Evidence.SILENT
    if fits:
        return Evidence.SHOWS if flaw else Evidence.SILENT
    # A pattern is broad, so it is forgiven nothing.
    return Evidence.DIFFERS if flaw and not isinstance(form, Pattern) else Evidence.REFUTES


def _fits(part: str, form: Parts | Pattern, verdict: Verdict) -> bool | np.bool | None:
    output, finite = verdict.output, verdict.finite_parts
    if isinstance(form, Pattern):
        wanted = form.parts
        usable = set(output) if form.sees_nan else finite
        return form.test(*(output[name] for name in wanted)) if usable >= set(wanted) else None
    members = resolve(form[part], output) if part in finite and part in form else None
    return None if members is None else holds(members, output[part])


def _fits_misshapen(part: str, form: Parts | Pattern, verdict: Verdict) -> bool:
    members = None if isinstance(form, Pattern) else form.get(part)
    if not (isinstance(members, AnswerSet) and part in verdict.misshapen):
        return False
    return members.shape == verdict.misshapen[part].shape and verdict.misshapen[part] in members
