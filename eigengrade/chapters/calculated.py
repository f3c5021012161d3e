"""Draws the numbers of a question that has variables. Each is a line, in one of three forms:

    a = 1.0..9.5     a range, in steps of its last decimal place
    b = 2; 4; 8      a list, and all of a question's lists are read at the same place
    c = a * b        a formula of those above it

Its texts show one as <<a>>, and the answers of a numeric question are formulas.
"""

import re
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from random import Random

from .arithmetic import BadFormula, Undefined, evaluate
from .markup import PLACEHOLDER, Text
from .questions import Option, Posed
from .typed_answers import ANY_NUMBER, EXACT

_NUMBER = r"-?[0-9]{1,20}(?:\.[0-9]{1,20})?"
_LINE = re.compile(r"([A-Za-z][A-Za-z0-9_]{0,39}) *= *(.+)")
_RANGE = re.compile(rf"({_NUMBER}) *\.\. *({_NUMBER})")
MARGIN = re.compile(r"[0-9]{1,20}(?:\.[0-9]{1,20})?%?")
_MOST_VARIABLES, _MOST_DRAWS = 50, 50


def check(template: Posed) -> None:
    """Raises `BadFormula` or `Undefined` unless every later `pose` will work."""
    _first_clear(template, 0)


def pose(template: Posed, seed: int) -> Posed:
    with suppress(Undefined, BadFormula):
        return _first_clear(template, seed)
    return _first_clear(template, 0)


def _first_clear(template: Posed, seed: int) -> Posed:
    rng = Random(seed)
    for _ in range(_MOST_DRAWS):
        with suppress(Undefined):
            posed = _filled(template, _drawn(template.variables, rng))
            shown = [option.text["en"] for option in posed.options if posed.is_choice]
            if len(set(shown)) == len(shown):
                return posed
    raise Undefined


def _drawn(lines: list[str], rng: Random) -> dict[str, Decimal]:
    if len(lines) > _MOST_VARIABLES:
        raise BadFormula(lines[_MOST_VARIABLES])
    place = rng.randrange(min((line.count(";") + 1 for line in lines if ";" in line), default=1))
    values: dict[str, Decimal] = {}
    for line in lines:
        if not (found := _LINE.fullmatch(line)) or found[1] in values:
            raise BadFormula(line)
        if ends := _RANGE.fullmatch(found[2]):
            values[found[1]] = _between(*sorted(map(Decimal, ends.groups())), rng=rng)
        elif ";" in line:
            listed = [number.strip() for number in found[2].split(";")]
            if not all(re.fullmatch(_NUMBER, number) for number in listed):
                raise BadFormula(line)
            values[found[1]] = Decimal(listed[place])
        else:
            values[found[1]] = _worked_out(found[2], values)
    return values


def _between(*ends: Decimal, rng: Random) -> Decimal:
    exponent = min(int(end.as_tuple().exponent) for end in ends)
    low, high = (int(end.scaleb(-exponent, EXACT)) for end in ends)
    return Decimal(rng.randint(low, high)).scaleb(exponent, EXACT)


def _worked_out(formula: str, values: dict[str, Decimal]) -> Decimal:
    number = evaluate(formula, {name: float(value) for name, value in values.items()})
    return Decimal(f"{number:.12g}" if abs(number) > 1e-99 else 0)


def _filled(template: Posed, values: dict[str, Decimal]) -> Posed:
    def shown(found: re.Match[str]) -> str:
        if found[1] not in values:
            raise BadFormula(found[0])
        return _plain(values[found[1]])

    def fill(text: Text) -> Text:
        return {language: PLACEHOLDER.sub(shown, prose) for language, prose in text.items()}

    options = [replace(o, text=fill(o.text), why=fill(o.why)) for o in template.options]
    return replace(
        template,
        prompt=fill(template.prompt),
        options=options if template.is_choice else [_answer(o, values) for o in options],
        remarks={outcome: fill(text) for outcome, text in template.remarks.items()},
        variables=[],
    )


def _answer(option: Option, values: dict[str, Decimal]) -> Option:
    if option.interval == ANY_NUMBER:
        return option
    if not MARGIN.fullmatch(option.margin):
        raise BadFormula(option.margin)
    value, margin = _worked_out(option.value, values), Decimal(option.margin.removesuffix("%"))
    if margin := margin * abs(value) / 100 if option.margin.endswith("%") else margin:
        step = Decimal(1).scaleb(margin.adjusted() - 3)  # Finer digits would only be noise to read.
        value, margin = EXACT.quantize(value, step), EXACT.quantize(margin, step)
    interval = f"[{_plain(EXACT.subtract(value, margin))}, {_plain(EXACT.add(value, margin))}]"
    return replace(option, value=_plain(value), interval=interval, margin="")


def _plain(number: Decimal) -> str:
    return f"{EXACT.normalize(number):f}" if number else "0"
