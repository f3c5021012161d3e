"""Starter notebooks. They hold a student's data and the server's address, and no secret."""

import base64
import gzip
import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from eigengrade.chapters.chapter import ExerciseContent, LabContent, Problem
from eigengrade.courses.models import Assignment, Enrollment
from eigengrade.formats.notebooks import MEDIA_TYPE
from eigengrade.web.connections import release_connection
from eigengrade.web.downloads import attachment
from eigengrade.web.language import reader_language
from exercises.templatetags.values import as_python
from grader.intake import SETUP_BEGINS, SETUP_ENDS
from grader.labs import sample_of
from grader.labs.starter import starter_cells
from grader.sandbox.labs.running import OPENING

_HELPER = Path(__file__).with_name("helper.py").read_text(encoding="utf-8")
_KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
_FOLDED = {"jupyter": {"source_hidden": True}, "cellView": "form"}  # The second is Colab's.

Cell = dict[str, Any]


def starter_notebook(
    request: HttpRequest,
    student: Enrollment,
    problems: Sequence[Problem],
    assignment: Assignment | None,
    name: str,
) -> HttpResponse:
    """`submit()` counts for the assignment. Without one, it does as the API does by default."""
    settings = {
        "address": request.build_absolute_uri(f"/api/v1/courses/{student.course_id}/notebook/"),
        "assignment": str(assignment.pk) if assignment else "default",
        "problems": [problem.key for problem in problems],
        "language": reader_language(),
        "setup": SETUP_BEGINS,
        "words": {
            "sending": _("Sending…"),
            "approve": _("To connect this notebook, open %(address)s and type the code %(code)s"),
            "expired": _("The code was not approved in time. Run this cell again for a new one."),
            "unreachable": _("The server cannot be reached. Run this cell again in a moment."),
        },
    }
    release_connection()
    lead = _("Run the cell below first. It loads your data, and defines `check()` and `submit()`.")
    closing = _(
        "`check()` shows a verdict, and counts for nothing. `submit()` hands in all that you have "
        "worked on. Both send the cells that you have run. Remove the `#` to use them."
    )
    cells = [
        _prose(f"**{student.course.title}**{f' · {assignment}' if assignment else ''}\n\n{lead}"),
        _code(_setup(student, problems, settings)) | {"metadata": _FOLDED},
        *(cell for problem in problems for cell in _cells(problem)),
        _prose(f"---\n\n{closing}"),
        _code("# check()"),
        _code("# submit()"),
    ]
    notebook = {
        "cells": [cell | {"id": f"cell-{number}"} for number, cell in enumerate(cells)],
        "metadata": {"kernelspec": _KERNEL, "language_info": {"name": "python"}},
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    data = json.dumps(notebook, ensure_ascii=False, indent=1).encode()
    return attachment(data, f"{name.replace('/', '-')}.ipynb", MEDIA_TYPE)


def _setup(student: Enrollment, problems: Sequence[Problem], settings: dict[str, Any]) -> str:
    """The helper has a namespace of its own, so that no variable of a student's can break it."""
    lines = [
        SETUP_BEGINS,
        "# @title Eigengrade",
        "_eigengrade = globals().get('_eigengrade', {})",
        f"exec(r'''{_HELPER}''', _eigengrade)",
        f"check, submit = _eigengrade['start'](get_ipython(), {settings!r})",
    ]
    for lab in (problem for problem in problems if isinstance(problem, LabContent)):
        for name, table in sample_of(lab.file, student.seed_for(lab)).items():
            packed = base64.b64encode(gzip.compress(table["csv"].encode(), mtime=0)).decode()
            lines.append(f"{name} = _eigengrade['table']('{packed}', {table['is_series']})")
    return "\n".join([*lines, SETUP_ENDS])


def _cells(problem: Problem) -> Iterator[Cell]:
    language = reader_language()
    yield _prose(f"# {problem.title[language]}\n\n{problem.statement[language].strip()}")
    if isinstance(problem, ExerciseContent):
        yield _code(problem.starter.rstrip())
        inputs = problem.worked_examples[0]["inputs"]
        call = f"{problem.exercise.function}({', '.join(each['name'] for each in inputs)})"
        yield _code(f"import numpy as np\n\n{as_python(inputs)}\n# {call}")
    elif isinstance(problem, LabContent):
        starters = starter_cells(problem.file.description, language)
        yield _code(starters[OPENING])
        for number, step in enumerate(problem.steps.values(), 1):
            yield _prose(f"## {number}. {step.title[language]}\n\n{step.prompt[language]}")
            yield _code(starters[step.key])


def _prose(text: str) -> Cell:
    return {"cell_type": "markdown", "metadata": {}, "source": text}


def _code(text: str) -> Cell:
    return _prose(text) | {"cell_type": "code", "execution_count": None, "outputs": []}
