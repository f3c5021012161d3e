"""What a lesson's blocks of code print and draw. It is saved beside the lesson, by running them."""

import hashlib
import json
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from grader.labs.cells import run_snippet
from grader.labs.grading import output_of
from grader.reports.report import Json
from grader.sandbox.labs.running import OPENING

from .lab_files import data_files
from .lessons import Lesson

_FILE = "outputs.json"


def tables_of(lesson: Lesson) -> dict[str, Path]:
    return data_files(lesson.folder.parent / "data")


def run_block(lesson: Lesson, code: str) -> Json:
    ran = run_snippet(code, tables_of(lesson))
    return output_of(ran.steps[OPENING]) | {"ending": ran.ending}


@cache
def saved_outputs(lesson: Lesson) -> dict[str, Json]:
    """By key. One is left out if its code has changed since, so that nothing untrue is shown."""
    path = lesson.folder / _FILE
    saved = json.loads(path.read_text(encoding="utf-8")) if path.exists() else {}
    digests = {key: _digest(code) for key, code in lesson.runs.items()}
    return {key: output for key, output in saved.items() if output["code"] == digests.get(key)}


def save_outputs(lesson: Lesson) -> Iterator[tuple[str, Json]]:
    """Gives each as it goes."""
    outputs = {}
    for key, code in lesson.runs.items():
        yield key, (output := run_block(lesson, code))
        outputs[key] = {"code": _digest(code)} | {n: output[n] for n in ("printed", "figures")}
    text = json.dumps(outputs, ensure_ascii=False, indent=1)
    (lesson.folder / _FILE).write_text(f"{text}\n", encoding="utf-8")


def check_outputs(lesson: Lesson) -> Iterator[str]:
    """A figure's bytes differ between processors, so figures are only counted."""
    for key, code in lesson.runs.items():
        output, saved = run_block(lesson, code), saved_outputs(lesson).get(key)
        if fault := fault_in(output):
            yield f"the run {key} fails: {fault}"
        elif not saved or _gist(saved) != _gist(output):
            yield f"the output of the run {key} is out of date. Save it with run_lessons"


def fault_in(output: Json) -> str:
    errors = [f"{error['type']}: {error['message']}" for error in output["errors"]]
    return "; ".join(
        filter(
            None, [*errors, output["ending"], "a figure is too large" * output["figures_left_out"]]
        )
    )


def _gist(output: Json) -> tuple[str, int]:
    return output["printed"], len(output["figures"])


def _digest(code: str) -> str:
    return hashlib.sha256(code.encode()).hexdigest()[:16]
