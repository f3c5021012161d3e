"""Leaves out the statements that cannot change what a function returns."""

import ast
from collections import Counter
from collections.abc import Iterator

_DEFINITIONS = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
_LEAVING = ast.Return | ast.Raise | ast.Break | ast.Continue
_BLOCKS = ("body", "orelse", "finalbody", "handlers")


def live_code(body: list[ast.stmt], function: str) -> list[ast.stmt]:
    """It goes by names alone, whatever their scope. That is rough, but the same for every copy."""
    needed = {function}
    while True:
        before = len(needed)
        kept = _kept(body, needed, is_last_pass=False)
        if len(needed) == before:
            return _kept(kept, needed, is_last_pass=True)


def _kept(block: list[ast.stmt], needed: set[str], *, is_last_pass: bool) -> list[ast.stmt]:
    """Adds to `needed` what the kept statements read. The last pass also prunes their blocks."""
    kept = []
    for statement in reversed([*_reachable(block)]):
        is_needed = isinstance(statement, _LEAVING) or not needed.isdisjoint(_written(statement))
        if isinstance(statement, _DEFINITIONS) and not is_needed:
            continue
        for name in _BLOCKS:
            if inner := getattr(statement, name, None):
                inner = _kept(inner, needed, is_last_pass=is_last_pass)
                is_needed |= bool(inner)
                if is_last_pass:
                    setattr(statement, name, inner)
        if is_needed:
            needed.update(n.id for n in own_nodes(statement) if isinstance(n, ast.Name))
            kept.append(statement)
    return _without_detours(kept[::-1]) if is_last_pass else kept[::-1]


def _without_detours(block: list[ast.stmt]) -> list[ast.stmt]:
    """`t = f(x); return t` is `return f(x)`."""
    uses = Counter(n.id for each in block for n in ast.walk(each) if isinstance(n, ast.Name))
    direct: list[ast.stmt] = []
    for statement in block:
        match direct[-1:], statement:
            case [ast.Assign([ast.Name(name)], value)], (
                ast.Assign(_, ast.Name(read)) | ast.Return(ast.Name(read)) as user
            ) if name == read and uses[name] == 2:
                user.value, user.lineno = value, direct.pop().lineno
        direct.append(statement)
    return direct


def own_nodes(statement: ast.AST) -> Iterator[ast.AST]:
    """Not those of the statements inside it."""
    for child in ast.iter_child_nodes(statement):
        if not isinstance(child, ast.stmt | ast.ExceptHandler):
            yield from ast.walk(child)


def _reachable(block: list[ast.stmt]) -> Iterator[ast.stmt]:
    for statement in block:
        if isinstance(statement, ast.If) and _is_constant(statement.test):
            yield from _reachable(statement.body if _is_true(statement.test) else statement.orelse)
        elif isinstance(statement, ast.While) and _is_constant(statement.test):
            yield from [statement] if _is_true(statement.test) else []
        else:
            yield statement
        if isinstance(statement, _LEAVING):
            return


def _is_constant(test: ast.expr) -> bool:
    plain = ast.Constant | ast.Compare | ast.cmpop | ast.BoolOp | ast.boolop | ast.UnaryOp | ast.Not
    return all(isinstance(node, plain) for node in ast.walk(test))


def _is_true(test: ast.expr) -> bool:
    return bool(eval(compile(ast.Expression(test), "", "eval")))  # It holds only constants.


def _written(statement: ast.stmt) -> set[str]:
    match statement:
        case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name):
            return {name}
        case ast.Import(names) | ast.ImportFrom(_, names):
            return {(alias.asname or alias.name).partition(".")[0] for alias in names}
        case ast.Assign([ast.Name(target)], ast.Name(value)) if target == value:
            return set()
        case ast.Expr(ast.Call(ast.Name("print" | "len" | "display"))) | ast.For() | ast.Assert():
            return set()
        case ast.Expr(ast.Call() | ast.Yield() | ast.YieldFrom() as call):  # It may change any.
            return {node.id for node in ast.walk(call) if isinstance(node, ast.Name)}
    stored = (n for n in own_nodes(statement) if isinstance(getattr(n, "ctx", None), ast.Store))
    return {_root(node) for node in stored}


def _root(target: ast.AST) -> str:
    while isinstance(target, ast.Subscript | ast.Attribute):
        target = target.value
    return getattr(target, "id", "")
