"""A lab's stored report, in the reader's language."""

from collections.abc import Callable
from dataclasses import replace

from grader.labs.author import LIMITS
from grader.reports.messages import say
from grader.reports.report import Json, Report
from grader.reports.wording import Wording
from grader.sandbox import CELL_MARK
from grader.sandbox.labs import figures, running
from grader.sandbox.labs.description import BY_HAND

from .chapter import LabContent

_FIGURE_LIMITS = {
    "most": figures.MOST_FIGURES,
    "size": figures.MOST_KB,
    "seconds": running.FIGURE_SECONDS,
}


class _StepWording(Wording):
    def frame(self, line: int) -> Json:
        """A step's editor counts its lines from the step's mark."""
        frame = super().frame(line)
        for count, above in enumerate(reversed(self._lines[: line - 1]), 1):
            if running.STEP_MARK.match(above):
                return frame | {"place": say(self._language, "places", "line", line=count)}
            if CELL_MARK.match(above):
                break
        return frame


def describe_steps(
    report: Report,
    lab: LabContent | None,
    source: str,
    language: str,
    describe_mistake: Callable[[str], Json],
) -> Json:
    """The fields in which it differs from an exercise's."""
    wording = _StepWording(language, source, "", replace(LIMITS, cpu_seconds=running.CODE_SECONDS))

    def title(key: str) -> str:
        return lab.steps[key].title[language] if lab and key in lab.steps else key

    steps = [
        {
            **{name: step[name] for name in ("key", "kind", "points", "outcome")},
            "title": title(step["key"]),
            "verdict": say(language, "step-outcomes", step["outcome"]),
            "message": _message(step, wording, language),
            "mistake": describe_mistake(step["mistake"]) if step.get("mistake") else None,
            "value": step.get("value"),
            "text": step.get("text", ""),
            **_output(step, wording, language),
        }
        for step in report["steps"]
    ]
    error = report["halt"] and wording.ending(report["halt"]["outcome"], None)
    if error and error["outcome"] == "timeout":
        error["message"] = say(language, "labs", "timeout", cpu=running.CODE_SECONDS)
    return {
        "cases": [case | {"title": title(case["key"])} for case in report["cases"]],
        "error": error,
        "opening": _output(report["opening"], wording, language),
        "steps": steps,
    }


def describe_block(output: Json, code: str, language: str) -> Json:
    """What a lesson's block of code came to."""
    wording = Wording(language, code, "", replace(LIMITS, cpu_seconds=running.CODE_SECONDS))
    told = _output(output, wording, language)
    for error, raised in zip(told["errors"], output["errors"], strict=False):
        if not raised["cause"]:  # The usual advice is about an exercise's statement.
            error["advice"] = ""
    if output["ending"] and not output["errors"]:
        told["errors"].append(wording.ending(output["ending"], None))
    return told


def without_verdicts(report: Report) -> Report:
    """What a free run may say, where attempts are limited: whether each value has a usable form."""
    hidden = {"outcome": "withheld", "mistake": "", "because_of": []}
    steps = [
        step if step["kind"] in BY_HAND or step["outcome"] == "missing" else step | hidden
        for step in report["steps"]
    ]
    return {**report, "status": "failed", "score": 0, "mistakes": [], "cases": [], "steps": steps}


def _message(step: Json, wording: Wording, language: str) -> str:
    outcome, kind = step["outcome"], step["kind"]
    facts = {"name": step["key"], "names": ", ".join(step.get("because_of", ()))}
    if step.get("mistake"):
        return ""
    if step.get("flaw"):
        return str(wording.flaw(step["flaw"] | {"part": ""}, {})["message"])
    if step.get("is_cut"):
        return say(language, "labs", "cut", most=running.LONGEST_ANSWER)
    if outcome == "handed-in" or (outcome == "passed" and not facts["names"]):
        return ""
    is_particular = outcome == "blank" or (kind == "claim" and outcome in ("passed", "wrong"))
    return say(language, "steps", f"{outcome}-{kind}" if is_particular else outcome, **facts)


def _output(step: Json, wording: Wording, language: str) -> Json:
    errors = [wording.ending("raised", error) for error in step["errors"]]
    for told, error in zip(errors, step["errors"], strict=True):
        if error["type"] == "OutOfTime":
            told |= {"message": say(language, "outcomes", "timeout"), "exception": ""}
        elif error["cause"] in ("", "file", "network"):
            told["message"] = say(language, "labs", "file" if error["cause"] else "raised")
    if step["figures_left_out"]:
        message = say(language, "labs", "figures-left-out", **_FIGURE_LIMITS)
        errors.append(wording.ending("raised", None) | {"message": message})
    return {"printed": step["printed"], "errors": errors, "figures": step["figures"]}
