"""What a lab's file says of itself. It is read from the syntax tree, and nothing is run."""

import ast
import hashlib
import re
from typing import Any, TypedDict

from ..one_file.description import FREEDOMS
from ..one_file.syntax import (
    LONGEST_STATEMENT,
    LONGEST_TITLE,
    Malformed,
    MistakeDescription,
    check_size,
    describe_mistake,
    function_named,
    key_of,
    last_returned,
    literals,
    marked,
    parse,
    text_of,
    title_and_statement,
)

MOST_STEPS, MOST_FOR_A_STEP, MOST_TABLES = 24, 8, 6
BY_MACHINE, BY_HAND = ("checked", "claim"), ("drawn", "written")

_IS_LAB = re.compile(r"^@(grader\.)?lab\b", re.M)
_TAKEN = ("np", "pd", "plt", "check", "submit")  # The starter has these names.
_OPTIONS: dict[str, Any] = {"points": int, "up_to": str, "tolerance": float}
_TOLERANCE = 1e-3


class Function(TypedDict):
    function: str
    line: int
    parameters: list[str]  # The names of tables and steps.


class LabMistake(MistakeDescription):
    parameters: list[str]
    costs: int  # In points, as a line of a rubric.


class Step(Function):
    kind: str
    title: str
    prompt: str
    points: int
    up_to: str
    tolerance: float
    accepts: Function | None
    alternatives: list[Function]
    mistakes: list[LabMistake]


class LabDescription(Function):
    """Plain JSON. It is stored with each version, so a new field needs a migration.

    Its own function draws the sample, from `rng` and the files that its other parameters name.
    """

    digest: str  # Of its code, which no rewording changes.
    key: str
    title: str
    statement: str
    difficulty: int
    tables: list[str]  # The names under which students find the sample.
    steps: list[Step]
    mistakes: list[LabMistake]  # Of all its steps.


def is_lab(source: str) -> bool:
    return bool(_IS_LAB.search(source))


def describe_lab(source: str) -> LabDescription:
    """Raises Malformed for the first thing that is wrong."""
    check_size(source)
    tree = parse(source)
    match [*marked(tree, "lab")]:
        case [(function, marker)]:
            options = literals({k.arg: k.value for k in marker.keywords}, {"difficulty": int})
        case found:
            raise Malformed("one-lab", found[1][0].lineno if found else 0)
    if options.get("difficulty", 2) not in (1, 2, 3):
        raise Malformed("bad-option", marker.lineno, name="difficulty")
    title, statement = title_and_statement(tree, source)
    tables, steps = _tables(function), _steps(tree, source)
    _check_names(tables, steps)
    return {
        **_function(function),
        "digest": _digest(parse(source)),
        "key": key_of(function),
        "title": title or function.name,
        "statement": statement,
        "difficulty": options.get("difficulty", 2),
        "tables": tables,
        "steps": steps,
        "mistakes": [mistake for step in steps for mistake in step["mistakes"]],
    }


def _function(node: ast.FunctionDef) -> Function:
    if node.args.vararg or node.args.kwarg or node.args.kwonlyargs or node.args.posonlyargs:
        raise Malformed("parameters", node.lineno)
    parameters = [arg.arg for arg in node.args.args]
    return {"function": node.name, "line": node.lineno, "parameters": parameters}


def _tables(function: ast.FunctionDef) -> list[str]:
    value = last_returned(function)
    parts = value.elts if isinstance(value, ast.Tuple) else [value]
    names = [part.id for part in parts if isinstance(part, ast.Name)]
    if not (function.args.args and len(parts) == len(set(names)) <= MOST_TABLES):
        raise Malformed("sample-names", function.lineno, most=MOST_TABLES)
    return names


def _steps(tree: ast.Module, source: str) -> list[Step]:
    """An alternative or a mistake belongs to the step above it."""
    kinds = (*BY_MACHINE, *BY_HAND, "alternative", "mistake")
    found = [(kind, node, marker) for kind in kinds for node, marker in marked(tree, kind)]
    steps: list[Step] = []
    for kind, node, marker in sorted(found, key=lambda each: each[1].lineno):
        if kind in (*BY_MACHINE, *BY_HAND):
            steps.append(_step(kind, node, marker, tree, source))
        elif not steps or len(steps[-1]["mistakes"] + steps[-1]["alternatives"]) >= MOST_FOR_A_STEP:
            raise Malformed("below-a-step", node.lineno, most=MOST_FOR_A_STEP)
        elif kind == "mistake":
            steps[-1]["mistakes"].append(_mistake(node, marker, source, steps[-1]["points"]))
        else:
            steps[-1]["alternatives"].append(_function(node))
    if len(steps) > MOST_STEPS or not any(step["kind"] == "checked" for step in steps):
        raise Malformed("step-count", most=MOST_STEPS)
    return steps


def _step(
    kind: str, node: ast.FunctionDef, marker: ast.Call, tree: ast.Module, source: str
) -> Step:
    given = {keyword.arg: keyword.value for keyword in marker.keywords}
    accepts = None
    if kind in BY_MACHINE and "accepts" in given:
        if not (named := function_named(tree, given.pop("accepts"))):
            raise Malformed("accepts", marker.lineno)
        accepts = _function(named)
    options = literals(given, _OPTIONS if kind in BY_MACHINE else {"points": int})
    for name, is_sound in {
        "points": 1 <= options.get("points", 1) <= 100,
        "tolerance": 0 < options.get("tolerance", _TOLERANCE) < 1,
    }.items():
        if not is_sound:
            raise Malformed("bad-option", marker.lineno, name=name)
    if (up_to := options.get("up_to", "nothing")) not in FREEDOMS:
        raise Malformed("up-to", marker.lineno, name=up_to, choices=", ".join(FREEDOMS))
    title, _, prompt = text_of(getattr(node.body[0], "value", None), source).partition("\n")
    if not (prompt.strip() and len(title) <= LONGEST_TITLE and len(prompt) <= LONGEST_STATEMENT):
        raise Malformed("step-text", node.lineno, name=node.name)
    key_of(node)  # It becomes part of an address.
    return {
        **_function(node),
        "kind": kind,
        "title": title.strip(),
        "prompt": prompt.strip(),
        "points": options.get("points", 1),
        "up_to": up_to,
        "tolerance": options.get("tolerance", _TOLERANCE),
        "accepts": accepts,
        "alternatives": [],
        "mistakes": [],
    }


def _mistake(node: ast.FunctionDef, marker: ast.Call, source: str, points: int) -> LabMistake:
    described = describe_mistake(node, marker, source, costs=int)
    costs = next((ast.literal_eval(k.value) for k in marker.keywords if k.arg == "costs"), 1)
    if not 0 <= costs <= points:
        raise Malformed("bad-option", marker.lineno, name="costs")
    return {**described, "parameters": _function(node)["parameters"], "costs": costs}


def _check_names(tables: list[str], steps: list[Step]) -> None:
    known, taken = set(tables), {*_TAKEN, *tables}
    for step in steps:
        own: list[Any] = [step, *step["alternatives"], *step["mistakes"]]
        for each in own:
            if (name := each["function"].lower().strip("_")) in taken:
                raise Malformed("name-taken", each["line"], name=each["function"])
            taken.add(name)
            _check_parameters(each, known)
        if step["kind"] in BY_MACHINE:
            known.add(step["function"])
        if step["accepts"]:
            _check_parameters(step["accepts"], known)


def _check_parameters(function: Function, known: set[str]) -> None:
    for name in function["parameters"]:
        if name not in known:
            raise Malformed("unknown-step", function["line"], name=name)


def _digest(tree: ast.Module) -> str:
    for function, _ in [*marked(tree, "mistake")]:
        function.decorator_list = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            node.value.value = ""
    return hashlib.sha256(ast.unparse(tree).encode(errors="replace")).hexdigest()
