"""Shows the inputs and outputs that a report recorded."""

from math import prod
from typing import Any

from django import template
from django.utils.html import format_html

from eigengrade.chapters.chapter import Problem
from eigengrade.courses.models import Course
from eigengrade.web.language import reader_language
from exercises.course_mistakes import Names, names_in
from exercises.models import Evaluation
from grader.reports.messages import say
from grader.reports.report import Json

register = template.Library()


@register.inclusion_tag("exercises/value.html")
def show_value(recorded: Json) -> dict[str, Any]:
    shape, differs = recorded.get("shape", []), set(recorded.get("differs", ()))
    context = {"name": recorded["name"], "shape": " × ".join(map(str, shape))}
    if recorded["type"] == "Generator":
        return context | {"text": _literal(recorded)}
    if "value" in recorded and len(shape) > 2:
        name, inner, size = recorded["name"], recorded | {"shape": shape[1:]}, prod(shape[1:])
        slices = [
            {
                "name": f"{name}[{n}]",
                "value": v,
                "differs": [i - n * size for i in differs],
            }
            for n, v in enumerate(recorded["value"])
        ]
        return {"slices": [inner | each for each in slices]}
    if "value" not in recorded or 0 in shape:
        return context | {"text": "None" if recorded["type"] == "NoneType" else recorded["type"]}
    value = recorded["value"]
    if not shape:
        text = _number(value) if "shape" in recorded else repr(value)
        return context | {"text": _marked(text, 0 in differs)}
    rows = value if len(shape) == 2 else [value]
    # Beside the largest entry, 1e-17 is a zero that would only get in the way.
    floor = 1e-12 * max((abs(x) for row in rows for x in row if not isinstance(x, str)), default=0)
    cells = [[_number(cell, floor) for cell in row] for row in rows]
    marked = [
        [_marked(cell, index in differs) for index, cell in enumerate(row, n * len(row))]
        for n, row in enumerate(cells)
    ]
    if len(shape) == 2:
        return context | {"rows": marked}
    return context | {"items": marked[0], "is_long": max(map(len, cells[0])) > 3}


@register.filter
def side_by_side(case: Json) -> list[tuple[list[Json], list[Json]]]:
    """Each part of the output with its valid counterpart, if it has the right parts."""
    output, valid = case["output"], case["valid"]
    if len(output) != len(valid):
        return [(output, valid)]
    return [([theirs], [ours]) for theirs, ours in zip(output, valid, strict=True)]


@register.filter
def has_differences(case: Json) -> bool:
    return any(value.get("differs") for value in (*case["output"], *case["valid"]))


@register.filter
def as_python(inputs: list[Json]) -> str:
    """The inputs at full precision, to paste into an interpreter."""
    return "\n".join(f"{recorded['name']} = {_literal(recorded)}" for recorded in inputs)


@register.filter
def outcome_title(outcome: str) -> str:
    return say(reader_language(), "outcomes", outcome)


@register.filter
def mistake_title(content: Problem | None, key: str) -> str:
    text = content.mistakes.get(key) if content else None
    return text.title[reader_language()] if text else key


@register.simple_tag
def own_mistakes(course: Course) -> Names:
    return names_in(course)


@register.inclusion_tag("exercises/mistakes.html")
def mistake_titles(evaluation: Evaluation, names: Names) -> dict[str, Any]:
    work, keys = evaluation.submission, (evaluation.report or {}).get("mistakes", ())
    titles = [mistake_title(evaluation.content, key) for key in keys]
    return {"titles": titles, "own": names.get((work.exercise_id, evaluation.behavior))}


def _marked(text: str, differs: bool) -> str:
    return format_html("<mark>{}</mark>", text) if differs else text


def _literal(recorded: Json) -> str:
    if "value" not in recorded:
        return f"...  # {' × '.join(map(str, recorded['shape']))}"
    if recorded["type"] == "Generator":
        return f"np.random.default_rng({recorded['value']})"
    literal = repr(recorded["value"])
    if not recorded.get("shape"):
        return literal
    literal = literal.replace("'nan'", "np.nan").replace("'inf'", "np.inf")
    return f"np.array({literal}, dtype=np.{recorded['type']})"


def _number(cell: float | str, floor: float = 0) -> str:
    if isinstance(cell, str | int):
        return str(cell)
    return "0" if abs(cell) <= floor else format(cell, ".5g")
