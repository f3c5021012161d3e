"""Tries a lab before students do, and says in plain words what is wrong with it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from grader.judging.instances import stream
from grader.one_file.client import sent_modules
from grader.one_file.proof import Finding, fault, fault_of, note
from grader.sandbox.labs.description import BY_MACHINE, Function, LabDescription, LabMistake, Step
from grader.sandbox.labs.running import CODE_SECONDS, step_mark
from grader.sandbox.labs.values import Value
from grader.sandbox.one_file.syntax import Malformed

from .author import Author, LabFile, sample_of
from .cells import run_cells
from .judging import Judge, Verdict, judge_steps, one_member
from .starter import as_source

_SHARE_OF_TIME = 0.4  # Of a student's limit, for the author's own answer.


def prove_lab(file: LabFile, seeds: Sequence[int]) -> list[Finding]:
    """It ends with the first seed that shows a fault."""
    found: list[Finding] = []
    try:
        _check_sample(file, seeds[0])
        for seed in seeds:
            with np.errstate(all="ignore"):
                found += [each for each in _findings(file, seed) if each not in found]
            if any(finding["is_fault"] for finding in found):
                break
    except Malformed as error:
        found.append(fault_of(error))
    for step in file.description["steps"]:
        if step["kind"] in BY_MACHINE and not _is_named(step):
            found.append(note("step-not-named", step["line"], name=step["function"]))
    return sorted(found, key=lambda finding: not finding["is_fault"])


def model_source(about: LabDescription, source: str) -> str:
    """The author's functions, called as a student's cells would be."""
    cells = [f"_lab = {{}}\nexec({source!r}, _lab)"]
    for step in about["steps"]:
        name = step["function"]
        call = f"_lab[{name!r}]({', '.join(f'_copy({each})' for each in step['parameters'])})"
        cells.append(f"{step_mark(about['key'], name)}\n{name} = _one({call})")
    helpers = "from copy import deepcopy as _copy\n_one = lambda x: min(x) if type(x) is set else x"
    return as_source([helpers, *cells])


def _check_sample(file: LabFile, seed: int) -> None:
    with Author(file, seed) as author:
        if author.draw() != sample_of(file, seed):
            raise Malformed("inputs-random")
    if all(sample_of(file, seed) == sample_of(file, seed + more) for more in (1, 2)):
        raise Malformed("sample-constant", file.description["line"])


def _findings(file: LabFile, seed: int) -> Iterator[Finding]:
    with Author(file, seed) as author, Author(file, seed, is_probe=True) as probe:
        judge = Judge(author)
        right = {name: judge.right(name) for name in judge.steps}
        for name, step in judge.steps.items():
            if not (right[name].is_text or np.isfinite(right[name].cells).all()):
                raise Malformed("not-finite", step["line"], part=name)
            yield from _about_step(author, probe, step, right, seed)
        yield from _about_model(author, seed)


def _about_step(
    author: Author, probe: Author, step: Step, right: Mapping[str, Value], seed: int
) -> Iterator[Finding]:
    name, line = step["function"], step["line"]

    def made_by(function: Function | LabMistake, by: Author = author) -> Value:
        return one_member(Judge(by).call(function, right.__getitem__))

    def verdict_on(value: Value) -> Verdict:
        judge = Judge(author)
        for earlier in [*right][: [*right].index(name)]:
            judge.verdict(earlier, right[earlier])
        return judge.verdict(name, value)

    for way in (step, *step["alternatives"]):
        if verdict_on(made_by(way)).outcome != "passed":
            yield fault("step-refused", way["line"], name=way["function"])
            return
    is_seeded = "random_state" in step["prompt"]
    if not is_seeded and verdict_on(made_by(step, probe)).outcome != "passed":
        yield fault("step-ambiguous", line, name=name)
    if any(verdict_on(junk).outcome == "passed" for junk in _junk(right[name], seed)):
        yield fault("step-lax", line, name=name)
    for mistake in step["mistakes"]:
        verdict, facts = verdict_on(made_by(mistake)), {"name": mistake["function"]}
        if verdict.outcome == "passed":
            yield fault("mistake-passes", mistake["line"], **facts)
        elif not verdict.mistake:
            yield fault("mistake-unnamed", mistake["line"], **facts)
        elif verdict.mistake != mistake["key"]:
            other = verdict.mistake.replace("-", "_")
            yield fault("mistake-alike", mistake["line"], other=other, **facts)


def _junk(value: Value, seed: int) -> Iterator[Value]:
    rng, cells = stream(seed, "junk"), value.cells
    if value.is_text:
        yield replace(value, cells=np.full(cells.shape, "?"))
    else:
        yield replace(value, cells=rng.normal(size=cells.shape) * 100 * (1 + np.abs(cells).max()))
    if cells.size > 20 and len(np.unique(cells)) > 1:
        yield replace(value, cells=np.full(cells.shape, cells.flat[0]))


def _about_model(author: Author, seed: int) -> Iterator[Finding]:
    """Through the student's own sandbox, with its limits."""
    file = author.file
    source = model_source(file.description, file.source)
    ran = run_cells(file, source, seed, shows_all=False, modules=sent_modules())
    if ran.ending or ran.cpu_seconds > _SHARE_OF_TIME * CODE_SECONDS:
        raise Malformed("lab-slow", seconds=f"{ran.cpu_seconds:.0f}", most=CODE_SECONDS)
    verdicts = judge_steps(author, {name: each.value for name, each in ran.steps.items()})
    for step in file.description["steps"]:
        name, result = step["function"], ran.steps[step["function"]]
        if result.errors:
            error = f"{result.errors[0].type}: {result.errors[0].message}"
            yield fault("step-raised", step["line"], error=error)
        elif step["kind"] == "drawn" and not (result.figures and all(result.figures)):
            yield fault("no-figure", step["line"], name=name)
        elif name in verdicts and verdicts[name].outcome != "passed":
            yield fault("step-ambiguous", step["line"], name=name)


def _is_named(step: Step) -> bool:
    return bool(re.search(rf"(?a)\b{step['function']}\b", step["prompt"]))
