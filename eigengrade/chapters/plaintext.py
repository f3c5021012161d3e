"""An explained report as lines for a terminal."""

import re
import textwrap
from collections.abc import Iterator

import numpy as np

from grader.reports.messages import say
from grader.reports.report import Json, restore

# Student code chooses some of this text, and must not get to steer the reader's terminal.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def report_lines(file: str, report: Json, language: str) -> Iterator[str]:
    outcomes = [case["outcome"] for case in report["cases"]]
    tally = say(language, "words", "tally", passed=outcomes.count("passed"), total=len(outcomes))
    heading = f"{file}: {tally if outcomes else (report['error'] or {}).get('title', '')}"
    for text in (heading, *(textwrap.indent(line, "  ") for line in _body(report, language))):
        yield _CONTROL.sub("\ufffd", text)


def _body(report: Json, language: str) -> Iterator[str]:
    for step in report.get("steps", ()):
        yield f"- {step['title']}: {step['verdict']} {step['message']}".rstrip()
        yield from (f"  {line}" for error in step["errors"] for line in _told(error))
    for mistake in report["feedback"]:
        yield f"{mistake['title']} [{mistake['mistake']}]"
        if mistake["explanation"]:
            yield f"  {mistake['explanation']}"
        if mistake["hint"]:
            yield f"  {say(language, 'words', 'hint')}: {mistake['hint']}"
    if report["error"]:
        if report["cases"]:  # Without them, its title is in the heading.
            yield report["error"]["title"]
        yield from _told(report["error"])
    for suspect in report["suspects"] or ():
        yield f"{suspect['place']}: {suspect['code']}"
        yield f"  {suspect['message']}"
    yield from map(_about_part, report["observations"])
    for note in report["notes"]:
        yield from _told(note)
    for case in () if "steps" in report else report["cases"]:
        if case["outcome"] not in ("passed", "not_run"):
            yield f"- {case['title']}: {say(language, 'outcomes', case['outcome'])}"
    for case in report["shown"]:
        if case["is_smallest"]:
            yield say(language, "headings", "smallest")
        else:
            yield say(language, "words", "twin", title=case["title"])
        yield from (
            textwrap.indent(line, "  ") for line in _in_full(case, report["error"], language)
        )


def _told(told: Json) -> Iterator[str]:
    yield told["message"]
    yield from (f"  {frame['place']}: {frame['code']}" for frame in told["traceback"])
    yield from (f"  {told[name]}" for name in ("exception", "advice") if told[name])


def _about_part(told: Json) -> str:
    return ": ".join(filter(None, (told["part"], told["message"])))


def _in_full(case: Json, told_already: Json | None, language: str) -> Iterator[str]:
    yield from map(_about_part, case["flaws"])
    if case["error"] and case["error"] != told_already:
        yield from _told(case["error"])
    for word, name in (("input", "inputs"), ("output", "output"), ("valid", "valid")):
        if case[name]:
            yield f"{say(language, 'words', word)}:"
            yield from (f"  {_value(recorded)}" for recorded in case[name])
    if case["printed"]:
        yield f"{say(language, 'words', 'printed')}:"
        yield textwrap.indent(case["printed"].rstrip(), "  ")


def _value(recorded: Json) -> str:
    label = f"{recorded['name']} = " if recorded["name"] else ""
    if "value" not in recorded:
        return f"{label}<{recorded['type']}>"
    array = np.asarray(restore(recorded))
    return label + np.array2string(array, precision=5, threshold=120, prefix=f"  {label}")
