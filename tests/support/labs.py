"""Students' answers to labs, and a lab small enough to be cheap."""

import json
import re
from pathlib import Path

SOLUTIONS = Path(__file__).parents[1] / "labs/solutions"
ARRESTS = (SOLUTIONS / "usarrests-pca.py").read_text()

HEIGHTS = '''"""# Heights

`people` has a height and a weight for each person.
"""
import matplotlib.pyplot as plt
import pandas as pd

from grader import checked, drawn, lab, mistake, written


@lab
def heights(rng):
    people = pd.DataFrame(rng.normal(100, 9, (12, 2)).round(1), columns=["height", "weight"])
    return people


@checked(points=5)
def centered(people):
    """Center

    Let `centered` be the table less its means.
    """
    return people - people.mean()


@mistake("Nothing was subtracted.", misconception="skip-centering")
def raw(people):
    return people


@drawn(points=2)
def cloud(centered):
    """Draw

    Draw the points.
    """
    plt.plot(centered["height"], centered["weight"], "o")


@written(points=3)
def meaning():
    """Explain

    What do the units change?
    """


@mistake("Units are said not to matter.", misconception="pca-unit-free", costs=2)
def unit_free(): ...
'''


def heights(text="", *, is_right=True, is_drawn=False):
    drawing = "import matplotlib.pyplot as plt; plt.plot(people)" if is_drawn else ""
    code = f"centered = people{' - people.mean()' * is_right}\nmeaning = {text!r}"
    return f"{code}\n# [lab heights] cloud\n{drawing}\n"


def with_step(source, step, code):
    """With other code in the cell of one step."""
    cell = rf"(?s)(# \[lab [\w-]+\] {step}\n).*?(?=# \[lab |\Z)"
    changed, count = re.subn(cell, lambda found: f"{found[1]}{code}\n\n", source)
    assert count == 1
    return changed


def cells_of(source):
    return [cell.strip() for cell in re.split(r"(?m)^(?=# \[lab )", source) if cell.strip()]


def filled_in(notebook, *answers):
    """A starter's bytes, with each answer in place of the cell that has the same first lines."""
    document = json.loads(notebook)
    for answer in answers:
        start = re.search(r"(?m)^# \[lab .*|^def \w+\(", answer)[0]
        found = (c for c in document["cells"][2:] if c["cell_type"] == "code")
        next(
            c
            for c in found
            if re.search(rf"(?m)^{re.escape(start)}(?<=\()|^{re.escape(start)}$", c["source"])
        )["source"] = answer
    return json.dumps(document).encode()
