"""The cells that a student starts a lab from."""

import re
from collections.abc import Iterable

from grader.reports.messages import LANGUAGES, say
from grader.sandbox import cell_heading
from grader.sandbox.labs.description import BY_MACHINE, LabDescription
from grader.sandbox.labs.running import OPENING, step_mark

PLACEHOLDERS = {language: say(language, "labs", "placeholder") for language in LANGUAGES}.values()

_IMPORTS = "import matplotlib.pyplot as plt\nimport numpy as np\nimport pandas as pd"


def starter_cells(about: LabDescription, language: str | None = None) -> dict[str, str]:
    """By step. With a language, each written step says where its answer goes."""
    cells = {OPENING: f"{_IMPORTS}\n\n{about['tables'][0]}.head()"}
    placeholder = say(language, "labs", "placeholder") if language else ""
    for step in about["steps"]:
        name = step["function"]
        others = {
            "drawn": "fig, ax = plt.subplots()",
            "written": f'{name} = r"""\n{placeholder}\n"""',
        }
        cells[name] = others.get(step["kind"], f"{name} = ...")
    return {name: f"{step_mark(about['key'], name)}\n{code}" for name, code in cells.items()}


def as_source(cells: Iterable[str]) -> str:
    return "\n".join(f"{cell_heading(number)}\n{cell}\n" for number, cell in enumerate(cells, 1))


def is_begun(about: LabDescription, source: str) -> bool:
    """Whether a checked step has been given something other than its placeholder."""
    names = "|".join(step["function"] for step in about["steps"] if step["kind"] in BY_MACHINE)
    assigned = rf"(?m)^[\w \t,()]{{0,200}}?\b(?:{names})\b[\w \t,()]{{0,200}}=(?!=|[ \t]*\.\.\.)"
    return bool(re.search(assigned, source))
