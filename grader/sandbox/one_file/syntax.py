"""Reads the texts and markers of an author's file, an exercise or a lab, from its syntax tree."""

import ast
import inspect
import re
import warnings
from collections.abc import Iterator
from typing import Any, TypedDict

from ..replies import read_text
from ..tracebacks import FILENAME

MOST_KB = 64
LONGEST_TITLE, LONGEST_STATEMENT = 200, 20_000

_KEY = re.compile(r"[a-z0-9]+(-[a-z0-9]+)*")
_LONGEST_KEY, _LONGEST_SENTENCE = 56, 1000
_LONE_BACKSLASH = re.compile(r"(?<!\\)(\\\\)*\\[A-Za-z]{2}")


class MistakeDescription(TypedDict):
    key: str
    function: str
    line: int
    sentence: str
    hint: str
    misconception: str


class Malformed(Exception):
    """The key of a sentence under [proof], and what goes in it."""

    def __init__(self, key: str, line: int = 0, **params: object) -> None:
        super().__init__(key)
        self.key, self.line, self.params = key, line, {k: str(v)[:200] for k, v in params.items()}


def check_size(source: str) -> None:
    if len(source.encode()) > MOST_KB * 1024:
        raise Malformed("file-large", most=MOST_KB)


def parse(source: str) -> ast.Module:
    try:
        with warnings.catch_warnings(action="ignore"):  # A formula's backslashes.
            return ast.parse(source, FILENAME)
    except SyntaxError as error:
        key = "backslash" if "unicode" in error.msg else "syntax"
        raise Malformed(key, error.lineno or 1, error=error.msg) from None
    except (ValueError, RecursionError, MemoryError) as error:
        raise Malformed("syntax", 1, error=type(error).__name__) from None


def split_title(text: str) -> tuple[str, str]:
    """The heading on the first line, if there is one, and the rest."""
    first, _, rest = text.strip().partition("\n")
    if not first.startswith("#"):
        return "", text.strip()
    return first.strip("# ")[:LONGEST_TITLE], rest.strip()


def marked(tree: ast.Module, name: str) -> Iterator[tuple[ast.FunctionDef, ast.Call]]:
    for function in (node for node in tree.body if isinstance(node, ast.FunctionDef)):
        for marker in function.decorator_list:
            called = marker.func if isinstance(marker, ast.Call) else marker
            if ast.unparse(called) in (name, f"grader.{name}"):
                bare = ast.copy_location(ast.Call(called, [], []), marker)
                yield function, marker if isinstance(marker, ast.Call) else bare


def literals(given: dict[str | None, ast.expr], kinds: dict[str, Any]) -> dict[str, Any]:
    values = {}
    for name, node in given.items():
        if name not in kinds:
            raise Malformed("unknown-option", node.lineno, name=name or "**")
        try:
            values[name] = ast.literal_eval(node)
        except (ValueError, TypeError):
            raise Malformed("bad-option", node.lineno, name=name) from None
        if not isinstance(values[name], kinds[name]):
            raise Malformed("bad-option", node.lineno, name=name)
    return values


def key_of(function: ast.FunctionDef) -> str:
    key = re.sub("_+", "-", function.name.lower()).strip("-")
    if not _KEY.fullmatch(key) or len(key) > _LONGEST_KEY:
        raise Malformed("name", function.lineno, name=function.name, most=_LONGEST_KEY)
    return key


def text_of(node: ast.AST | None, source: str) -> str:
    r"""A string as it was meant. Unless it is raw, Python reads the \f of \frac as one sign."""
    if not (isinstance(node, ast.Constant) and isinstance(node.value, str)):
        return ""
    written = re.fullmatch(
        r"(?s)('''|\"\"\"|'|\")(.*)\1", ast.get_source_segment(source, node) or ""
    )
    has_formula = (
        written and re.search(r"\$[^$]*\$", written[2]) and _LONE_BACKSLASH.search(written[2])
    )
    text = written[2] if written and has_formula else node.value
    return inspect.cleandoc(read_text(text, len(text)))


def title_and_statement(tree: ast.Module, source: str) -> tuple[str, str]:
    texts = (text_of(node.value, source) for node in tree.body if isinstance(node, ast.Expr))
    title, statement = split_title(next(filter(None, texts), ""))
    if not statement or len(statement) > LONGEST_STATEMENT:
        raise Malformed("statement", 1, most=LONGEST_STATEMENT)
    return title, statement


def function_named(tree: ast.Module, node: ast.AST) -> ast.FunctionDef | None:
    functions = {each.name: each for each in tree.body if isinstance(each, ast.FunctionDef)}
    return functions.get(node.id) if isinstance(node, ast.Name) else None


def last_returned(function: ast.FunctionDef) -> ast.expr | None:
    inner = (n for s in function.body for n in ast.walk(s) if isinstance(n, ast.FunctionDef))
    nested = {node for each in inner for node in ast.walk(each)}
    own = [n for n in ast.walk(function) if isinstance(n, ast.Return) and n not in nested]
    return max(own, key=lambda node: node.lineno).value if own else None


def describe_mistake(
    function: ast.FunctionDef, marker: ast.Call, source: str, **more: Any
) -> MistakeDescription:
    given = {keyword.arg: keyword.value for keyword in marker.keywords}
    literals(given, dict.fromkeys(("sentence", "hint", "misconception"), str) | more)
    sentence = text_of(marker.args[0] if marker.args else given.get("sentence"), source)
    hint = text_of(given.get("hint"), source)
    if not sentence or max(len(sentence), len(hint)) > _LONGEST_SENTENCE:
        raise Malformed("sentence", marker.lineno, most=_LONGEST_SENTENCE)
    return {
        "key": key_of(function),
        "function": function.name,
        "line": function.lineno,
        "sentence": sentence,
        "hint": hint,
        "misconception": text_of(given.get("misconception"), source)[:64],
    }
