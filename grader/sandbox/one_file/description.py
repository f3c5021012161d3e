"""What a one-file exercise says of itself. It is read from the syntax tree, and nothing is run."""

import ast
import hashlib
import re
from typing import Any, TypedDict

from ..profiles import PROFILES
from ..replies import MAX_PARTS, read_text
from .syntax import (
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
    title_and_statement,
)

FREEDOMS = ("nothing", "sign", "row signs", "column signs", "labels", "order", "rotation", "span")
MOST_MISTAKES = MOST_GENERATORS = 12

_LIBRARY = re.compile(r"(sklearn|scipy\.cluster)\b")
_OPTIONS: dict[str, Any] = {
    "up_to": (str, tuple, list, dict, type(None)),
    "returns": (str, tuple, list),
    "tolerance": float,
    "allow_ties": bool,
    "profile": str,
    "difficulty": int,
    "extension": bool,
}


class Description(TypedDict):
    """Plain JSON. It is stored with each version, so a new field needs a migration."""

    digest: str  # Of its code, which no rewording changes.
    key: str
    function: str
    line: int
    parameters: list[str]
    signature: str
    title: str
    statement: str
    generators: list[str]  # The first line of each one's docstring.
    examples: int  # How many the author gave.
    returns: list[str]
    up_to: list[str | None]  # By part. None where the author said nothing.
    tolerance: float | None
    allow_ties: bool
    profile: str
    difficulty: int
    extension: bool
    mistakes: list[MistakeDescription]


def describe(source: str) -> Description:
    """Raises Malformed for the first thing that is wrong."""
    check_size(source)
    tree = parse(source)
    match [*marked(tree, "solution")]:
        case [(function, marker)]:
            pass
        case found:
            raise Malformed("one-solution", found[1][0].lineno if found else 0)
    given = {keyword.arg: keyword.value for keyword in marker.keywords}
    if marker.args or "inputs" not in given:
        raise Malformed("no-inputs", marker.lineno)
    generators = _elements(given.pop("inputs"))
    examples = _elements(given.pop("examples")) if "examples" in given else []
    options = literals(given, _OPTIONS)
    returns = _returns(tree, function, options)
    found_mistakes = [describe_mistake(*each, source) for each in marked(tree, "mistake")]
    _check(function, marker, options, generators, found_mistakes)
    title, statement = title_and_statement(tree, source)
    return {
        "digest": _digest(parse(source)),
        "key": key_of(function),
        "function": function.name,
        "line": function.lineno,
        "parameters": [arg.arg for arg in (*function.args.posonlyargs, *function.args.args)],
        "signature": _signature(function),
        "title": title or function.name,
        "statement": statement,
        "generators": [_first_doc_line(tree, generator) for generator in generators],
        "examples": min(len(examples), 3),
        "returns": returns,
        "up_to": _up_to(options.get("up_to"), returns, marker.lineno),
        "tolerance": options.get("tolerance"),
        "allow_ties": options.get("allow_ties", False),
        "profile": options.get("profile") or _profile_of(tree, function),
        "difficulty": options.get("difficulty", 2),
        "extension": options.get("extension", False),
        "mistakes": found_mistakes,
    }


def reached_from(tree: ast.Module, start: ast.AST) -> list[ast.stmt]:
    """The top-level statements that define a name which this uses, however indirectly."""
    found: set[ast.stmt] = set()
    bound = {statement: _names_bound(statement) for statement in tree.body}
    waiting = [start]
    while waiting:
        node = waiting.pop()
        inside: list[ast.AST] = [node]
        if node is start and isinstance(node, ast.FunctionDef):  # Its marker names the generators.
            inside = [node.args, *node.body]
        used = {n.id for part in inside for n in ast.walk(part) if isinstance(n, ast.Name)}
        new = [each for each in tree.body if each not in found and used & bound[each]]
        found.update(new)
        waiting += new
    return [statement for statement in tree.body if statement in found or statement is start]


def _digest(tree: ast.Module) -> str:
    tree.body = [
        s
        for s in tree.body
        if not isinstance(getattr(s, "value", 0), ast.Constant) or not isinstance(s, ast.Expr)
    ]
    for function, _ in [*marked(tree, "mistake")]:
        function.decorator_list = []
    return hashlib.sha256(ast.unparse(tree).encode(errors="replace")).hexdigest()


def _names_bound(statement: ast.stmt) -> set[str]:
    match statement:
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
            return {name}
        case ast.Import(names=names) | ast.ImportFrom(names=names):
            return {alias.asname or alias.name.partition(".")[0] for alias in names}
    nodes = ast.walk(statement)
    return {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}


def _elements(node: ast.expr) -> list[ast.expr]:
    return node.elts if isinstance(node, ast.List | ast.Tuple) else [node]


def _check(
    function: ast.FunctionDef,
    marker: ast.Call,
    options: dict[str, Any],
    generators: list[ast.expr],
    mistakes: list[MistakeDescription],
) -> None:
    for name, is_sound in {
        "inputs": 0 < len(generators) <= MOST_GENERATORS,
        "tolerance": 0 < options.get("tolerance", 0.1) < 1,
        "profile": options.get("profile", "scratch") in PROFILES,
        "difficulty": options.get("difficulty", 2) in (1, 2, 3),
    }.items():
        if not is_sound:
            raise Malformed("bad-option", marker.lineno, name=name)
    if function.args.vararg or function.args.kwarg or function.args.kwonlyargs:
        raise Malformed("parameters", function.lineno)
    if len(mistakes) > MOST_MISTAKES:
        raise Malformed("many-mistakes", mistakes[MOST_MISTAKES]["line"], most=MOST_MISTAKES)
    taken = {key_of(function)}
    for each in mistakes:
        if each["key"] in taken:
            raise Malformed("same-name", each["line"], name=each["function"])
        taken.add(each["key"])


def _signature(function: ast.FunctionDef) -> str:
    """For the starter, which has none of the names that an annotation or a default may use."""
    args = [*function.args.posonlyargs, *function.args.args]
    defaults = [None] * (len(args) - len(function.args.defaults)) + function.args.defaults
    if not all(isinstance(default, ast.Constant | None) for default in defaults):
        defaults = [None] * len(args)
    pairs = zip(args, defaults, strict=True)
    return ", ".join(arg.arg + (f"={ast.unparse(value)}" if value else "") for arg, value in pairs)


def _first_doc_line(tree: ast.Module, generator: ast.expr) -> str:
    function = function_named(tree, generator)
    doc = ast.get_docstring(function) if function else ""
    return read_text(doc or "", LONGEST_TITLE).partition("\n")[0]


def _returns(tree: ast.Module, function: ast.FunctionDef, options: dict[str, Any]) -> list[str]:
    """The names that the author gives, or else those of the last `return`."""
    if (names := options.get("returns")) is not None:
        names = [names] if isinstance(names, str) else list(names)
        are_names = all(isinstance(name, str) and name.isidentifier() for name in names)
        if not (are_names and 0 < len(set(names)) == len(names) <= MAX_PARTS):
            raise Malformed("bad-option", function.lineno, name="returns")
        return names
    value = last_returned(function)
    if isinstance(value, ast.Call) and (helper := function_named(tree, value.func)):
        value = last_returned(helper)
    parts: list[Any] = value.elts[:MAX_PARTS] if isinstance(value, ast.Tuple) else [value]
    if len(parts) == 1 and isinstance(up_to := options.get("up_to"), tuple | list) and up_to[1:]:
        parts = [None] * min(len(up_to), MAX_PARTS)
    names = [part.id if isinstance(part, ast.Name) else "" for part in parts]
    if names == [""]:
        return ["result"]
    return [
        name if name and names.count(name) == 1 else f"result_{n}"
        for n, name in enumerate(names, 1)
    ]


def _up_to(given: Any, returns: list[str], line: int) -> list[str | None]:
    if isinstance(given, dict):
        given = [given.get(name) for name in returns] if set(given) <= set(returns) else []
    freedoms = list(given) if isinstance(given, tuple | list) else [given] * len(returns)
    if len(freedoms) != len(returns):
        raise Malformed("up-to-parts", line, parts=", ".join(returns))
    for freedom in freedoms:
        if freedom is not None and freedom not in FREEDOMS:
            raise Malformed("up-to", line, name=freedom, choices=", ".join(FREEDOMS))
    return freedoms


def _profile_of(tree: ast.Module, function: ast.FunctionDef) -> str:
    """Students get scikit-learn only if the solution itself needs it."""
    nodes = [node for statement in reached_from(tree, function) for node in ast.walk(statement)]
    names = [ast.unparse(node) for node in nodes if isinstance(node, ast.Attribute)]
    for node in nodes:
        if isinstance(node, ast.Import | ast.ImportFrom):
            start = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            names += [start + alias.name for alias in node.names]
    return "library" if any(map(_LIBRARY.match, names)) else "scratch"
