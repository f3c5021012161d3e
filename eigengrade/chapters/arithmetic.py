"""Works out an instructor's formula. It is never run: only numbers, names and these are known."""

import ast
import math
import operator
import re
from collections.abc import Callable, Mapping
from decimal import ROUND_HALF_UP, Decimal

from .typed_answers import EXACT

_LONGEST, _LARGEST = 500, 1e99
_NAME = re.compile(r"(?<![\w.])[A-Za-z]\w*")
_ALLOWED = re.compile(r"[\w .,+\-*/^%()]+", re.ASCII)
_RUN_ON = re.compile(r"(?<![\w.])[0-9.]++(?![eE][-+]?[0-9])[A-Za-z_]")  # 2x, or 0x10.


def _round(number: float, places: float = 0) -> float:
    """Half away from zero, as people and Moodle do."""
    step = Decimal(1).scaleb(-max(-99, min(99, int(places))))
    return float(Decimal(f"{number:.15g}").quantize(step, ROUND_HALF_UP, EXACT))


_FROM_MATH = (
    "sqrt exp expm1 log log2 log10 log1p pow fmod ceil floor "
    "sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh"
)
_FUNCTIONS: dict[str, Callable[..., float]] = {
    **{name: getattr(math, name) for name in _FROM_MATH.split()},
    "abs": abs,
    "min": min,
    "max": max,
    "round": _round,
    "ln": math.log,
    "pi": lambda: math.pi,
    "deg2rad": math.radians,
    "rad2deg": math.degrees,
}
_OPERATORS: dict[type, Callable[..., float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Mod: math.fmod,
    ast.Pow: math.pow,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}


class BadFormula(ValueError):
    """Its argument is the text at fault."""


class Undefined(ArithmeticError):
    """For these values. Others may do."""


def evaluate(formula: str, values: Mapping[str, float]) -> float:
    if len(formula) > _LONGEST or not _ALLOWED.fullmatch(formula) or _RUN_ON.search(formula):
        raise BadFormula(formula)
    # The mark before each name lets one be a keyword of Python's, as lambda is.
    source = _NAME.sub(r"_\g<0>", formula.strip().replace("^", "**"))
    try:
        return _value(ast.parse(source, mode="eval").body, {"pi": math.pi, **values})
    except (SyntaxError, TypeError, RecursionError, MemoryError, KeyError):
        raise BadFormula(formula) from None
    except (ArithmeticError, ValueError):
        raise Undefined from None


def _value(node: ast.expr, values: Mapping[str, float]) -> float:
    """Every step is a float of bounded size, so none can take long."""
    result: float
    match node:
        case ast.Constant(int() | float() as number):
            result = number
        case ast.Name(name):
            result = values[name[1:]]
        case ast.UnaryOp(sign, operand):
            result = _OPERATORS[type(sign)](_value(operand, values))
        case ast.BinOp(left, sign, right):
            result = _OPERATORS[type(sign)](_value(left, values), _value(right, values))
        case ast.Call(ast.Name(name), arguments, []):
            result = _FUNCTIONS[name[1:]](*(_value(each, values) for each in arguments))
        case _:
            raise SyntaxError
    if not abs(result) < _LARGEST:
        raise OverflowError
    return float(result)
