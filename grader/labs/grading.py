"""Runs a student's lab, and reports on each step.

The sample is the student's own and never changes, so a report holds no right value.
"""

import hashlib
from dataclasses import asdict

import numpy as np

from grader.reports.report import Json, Report
from grader.sandbox.labs.description import BY_HAND, Step
from grader.sandbox.labs.running import LONGEST_ANSWER, OPENING
from grader.sandbox.labs.values import Value

from .author import Author, LabFile
from .cells import StepResult, run_cells
from .judging import Verdict, judge_steps
from .starter import PLACEHOLDERS

_MOST_ROWS, _MOST_COLUMNS = 6, 6  # Of a value that is shown.


def grade_lab(file: LabFile, source: str, seed: int, *, shows_all: bool = False) -> Report:
    """Its score is that of the checked steps. The rest is for staff to mark."""
    ran = run_cells(file, source, seed, shows_all=shows_all)
    with Author(file, seed) as author:
        verdicts = _best_reading(author, ran.steps)
    steps = [
        _step(step, ran.steps[step["function"]], verdicts.get(step["function"]))
        for step in file.description["steps"]
    ]
    checked = [step for step in steps if step["key"] in verdicts]
    earned, possible = points_of(checked)
    return Report(
        status="passed" if earned == possible else "failed",
        score=earned / possible,
        mistakes=[verdict.mistake for verdict in verdicts.values() if verdict.mistake],
        cases=[
            {
                "key": name,
                "outcome": {"passed": "passed", "wrong": "wrong"}.get(verdict.outcome, "not_run"),
                "mistakes": [verdict.mistake] if verdict.mistake else [],
            }
            for name, verdict in verdicts.items()
        ],
        halt={"outcome": ran.ending, "error": None} if ran.ending else None,
        notes=[],
        printed="",
        shown=[],
        suspects=[],
        opening=output_of(ran.steps[OPENING]),
        steps=steps,
    )


def _best_reading(author: Author, results: dict[str, StepResult]) -> dict[str, Verdict]:
    """A later cell may mend a step's variable, or reuse it. `results` get the values that count."""

    def merit(verdicts: dict[str, Verdict]) -> tuple[int, int]:
        return sum(v.outcome == "passed" for v in verdicts.values()), sum(
            bool(v.mistake) for v in verdicts.values()
        )

    values = {name: each.value for name, each in results.items()}
    best = judge_steps(author, values)
    for name, result in results.items():
        if isinstance(result.earlier, Value) and merit(best)[0] < len(best):
            other = judge_steps(author, values | {name: result.earlier})
            if merit(other) > merit(best):
                best, values[name], result.value = other, result.earlier, result.earlier
    return best


def points_of(steps: list[Json]) -> tuple[int, int]:
    """Earned and possible, in the steps that are not marked by hand."""
    checked = [step for step in steps if step["kind"] not in BY_HAND]
    passed = [step for step in checked if step["outcome"] == "passed"]
    return sum(step["points"] for step in passed), sum(step["points"] for step in checked)


def _step(step: Step, result: StepResult, verdict: Verdict | None) -> Json:
    told = {"key": step["function"], "kind": step["kind"], "points": step["points"]}
    told |= output_of(result)
    if verdict:
        value = _preview(result.value) if isinstance(result.value, Value) else None
        return told | asdict(verdict) | {"value": value}
    text = "" if result.text in PLACEHOLDERS else result.text
    answer = text if step["kind"] == "written" else "".join(f["data"] for f in result.figures if f)
    return told | {
        "outcome": "handed-in" if answer else "blank",
        "text": text[:LONGEST_ANSWER],
        "is_cut": len(text) > LONGEST_ANSWER,
        "digest": answer and hashlib.sha256(answer.encode()).hexdigest(),
    }


def output_of(result: StepResult) -> Json:
    return {
        "printed": result.printed,
        "errors": [asdict(error) for error in result.errors],
        "figures": [figure for figure in result.figures if figure],
        "figures_left_out": result.figures.count(None),
    }


def _preview(value: Value) -> Json:
    """The top left corner, as text."""
    cells = value.cells
    rows = cells.reshape(len(cells) if cells.ndim else 1, -1) if cells.size else np.empty((0, 0))
    return {
        "shape": list(cells.shape),
        "columns": [str(label) for label in (value.columns or [])[:_MOST_COLUMNS]],
        "rows": [
            (
                str(value.index[place]) if value.index else "",
                [format(cell, "" if value.is_text else ".5g") for cell in row[:_MOST_COLUMNS]],
            )
            for place, row in enumerate(rows[:_MOST_ROWS])
        ],
    }
