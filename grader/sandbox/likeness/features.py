"""A program as small pieces of its syntax tree, in which a name stands for what it was given."""

import ast
import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np

from ..alarm import OutOfTime, cpu_limit
from ..loading.program import Program
from .live_code import live_code

SHAPE, WORDING = 0, 1  # A piece of the tree; a name or a comment, which a copy need not keep.
MOST_FEATURES = 4_000
_DEPTHS = (2, 3, 4)
_COMMUTATIVE = ast.Add | ast.Mult | ast.BitAnd | ast.BitOr
_MIRRORED: dict[type, type] = {ast.Gt: ast.Lt, ast.GtE: ast.LtE}
_COMMENT = re.compile(r"#\s*(.{8,})")


def features_of_each(job: dict[str, Any]) -> list[np.ndarray]:
    """For each source, rows of a kind, a hash and a line. None for one that cannot be read."""
    found = []
    for source in job["sources"]:
        rows = []
        with suppress(SyntaxError, ValueError, TypeError, RecursionError, OutOfTime), cpu_limit(1):
            rows = _features(source, job["function"])[:MOST_FEATURES]
        found.append(np.array(rows, np.int64).reshape(-1, 3))
    return found


def _features(source: str, function: str) -> list[tuple[int, int, int]]:
    tree = ast.Module(live_code(Program(source, function).needed, function), [])
    if not tree.body:
        return []
    pieces, seen, rows = _Pieces(tree), Counter[int](), []
    for piece, line in pieces:
        seen[piece] += 1  # Its second appearance is another feature.
        rows.append((SHAPE, _hash(piece, seen[piece]), line))
    rows += [(WORDING, _hash(name), 0) for name in pieces.own_names]
    return rows + [(WORDING, _hash(text.strip()), 0) for text in _COMMENT.findall(source)]


def _hash(*parts: object) -> int:
    return int.from_bytes(hashlib.blake2b(repr(parts).encode(), digest_size=7).digest())


class _Pieces:
    def __init__(self, tree: ast.Module) -> None:
        self._tree = tree
        self._imported: dict[str, str] = {}
        self._given: dict[str, list[ast.AST]] = defaultdict(list)  # All that binds each name.
        self._known: dict[tuple[ast.AST, int], int] = {}
        self._places: dict[ast.AST, int] = {}
        for node in ast.walk(tree):
            self._note(node)
        self.own_names = list(self._given)

    def _note(self, node: ast.AST) -> None:
        match node:
            case ast.alias(name, other):
                self._imported[other or name.partition(".")[0]] = name.rpartition(".")[2]
            case ast.FunctionDef(name, arguments):
                self._given[name].append(node)
                self._places |= {each: place for place, each in enumerate(arguments.args)}
            case ast.arg(name):
                self._given[name].append(node)
        if isinstance(node, ast.Assign | ast.AnnAssign | ast.For | ast.comprehension):
            value = node.iter if isinstance(node, ast.For | ast.comprehension) else node.value
            for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
                for part in ast.walk(target):
                    if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Store):
                        is_plain = part is target and isinstance(node, ast.Assign | ast.AnnAssign)
                        self._given[part.id].append(value if is_plain and value else node)

    def __iter__(self) -> Iterator[tuple[int, int]]:
        for node in self._walk(self._tree):
            if isinstance(node, ast.stmt | ast.expr) and self._parts(node)[1]:
                hashes = dict.fromkeys(self._piece(node, depth) for depth in _DEPTHS)
                yield from ((each, node.lineno) for each in hashes)

    def _walk(self, node: ast.AST) -> Iterator[ast.AST]:
        yield node
        for child in self._parts(node)[1]:
            yield from self._walk(child)

    def _piece(self, node: ast.AST, depth: int) -> int:
        if (node, depth) not in self._known:
            self._known[node, depth] = 0  # A name may be given something that holds it.
            self._known[node, depth] = self._new_piece(node, depth)
        return self._known[node, depth]

    def _new_piece(self, node: ast.AST, depth: int) -> int:
        if isinstance(node, ast.Name) and (given := self._given.get(node.id)):
            if len(given) == 1 and isinstance(given[0], ast.expr):  # Just a name for a value.
                return self._piece(given[0], depth)
            return _hash(sorted({self._parts(each)[0] for each in given}))
        label, children = self._parts(node)
        inner = [self._piece(child, depth - 1) for child in children] if depth > 1 else []
        is_unordered = isinstance(getattr(node, "op", None), _COMMUTATIVE)
        return _hash(label, sorted(inner) if is_unordered else inner)

    def _parts(self, node: ast.AST) -> tuple[str, list[ast.AST]]:
        """What it is, and what it is made of."""
        match node:
            case ast.Name(name):
                return "name" if name in self._given else self._imported.get(name, name), []
            case ast.Constant(value):
                return "text" if isinstance(value, str) and " " in value else repr(value), []
            case ast.arg():
                return f"parameter {self._places.get(node)}", []
            case ast.Attribute(value, name):
                return name, [] if self._is_module(value) else [value]
            case ast.Call(function, arguments, keywords):
                label, inner = self._parts(function)
                return f"{label}()", [
                    *inner,
                    *arguments,
                    *sorted(keywords, key=lambda k: k.arg or ""),
                ]
            case ast.keyword(name, value):
                return f"{name}=", [value]
            case ast.Compare(left, [operator], [right]) if type(operator) in _MIRRORED:
                return f"Compare {_MIRRORED[type(operator)].__name__}", [right, left]
            case ast.AnnAssign(target, _, ast.expr() as value):
                return "Assign", [target, value]
            case ast.FunctionDef(body=body):
                return "def", [*body]
            case ast.Import() | ast.ImportFrom():
                return "import", []
        children = [*ast.iter_child_nodes(node)]
        signs = ast.operator | ast.unaryop | ast.cmpop | ast.boolop
        words = [
            type(each).__name__
            for each in (node, *children)
            if each is node or isinstance(each, signs)
        ]
        return " ".join(words), [c for c in children if not isinstance(c, signs | ast.expr_context)]

    def _is_module(self, node: ast.expr) -> bool:
        while isinstance(node, ast.Attribute):
            node = node.value
        return isinstance(node, ast.Name) and node.id in self._imported
