"""Poses a question of the bank. A generated one is drawn until it has one clear answer."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import combinations

import numpy as np

from grader import Variant, require
from grader.authoring.screening import Unsuitable

from . import calculated
from .markup import PLACEHOLDER, Text
from .questions import Posed
from .typed_answers import EXACT

_MAX_DRAWS = 500
_APART = 3  # Tolerances between two numbers, so that no typed answer is near both.


@dataclass(frozen=True, eq=False)
class Question:
    key: str
    template: Posed
    draw: Callable[[np.random.Generator], Variant] | None = None
    chapter: str = ""  # Blank for a course's own.

    @property
    def is_generated(self) -> bool:
        return bool(self.draw or self.template.variables)

    def pose(self, seed: int) -> Posed:
        if self.template.variables:
            return calculated.pose(self.template, seed)
        if self.draw is None:
            return self.template
        rng = np.random.default_rng(seed)
        for _ in range(_MAX_DRAWS):
            try:
                return _filled(self.template, self.draw(rng))
            except Unsuitable:
                continue
        raise ValueError(f"no variant with one clear answer came in {_MAX_DRAWS} draws")


def is_clear(posed: Posed) -> bool:
    """No two options could be taken for each other."""
    pairs = list(combinations(posed.options, 2))
    if posed.kind == "numeric":
        least = _APART * posed.margin
        return all(abs(Decimal(a.value) - Decimal(b.value)) > least for a, b in pairs)
    return not any(a.text[language] == b.text[language] for a, b in pairs for language in a.text)


def _filled(template: Posed, variant: Variant) -> Posed:
    values = dict(variant.values)
    options = template.options
    if template.kind == "numeric":
        if unknown := variant.numbers.keys() - {option.key for option in options}:
            raise ValueError(f"numbers has {', '.join(unknown)}, which is no option")
        require(np.isfinite([float(number) for number in variant.numbers.values()]).all())
        options = [
            replace(option, value=f"{float(variant.numbers[option.key]):.12g}")
            for option in options
            if option.right or option.key in variant.numbers
        ]
        values["answer"] = shown_number(next(o.value for o in options if o.right), template.margin)
    posed = replace(
        template,
        prompt=_fill(template.prompt, values),
        options=[replace(o, text=_fill(o.text, values), why=_fill(o.why, values)) for o in options],
        figure=variant.figure.address() if variant.figure else "",
    )
    require(is_clear(posed))
    return posed


def shown_number(value: str, margin: Decimal) -> str:
    """To as many places as the tolerance has, and without zeros that say nothing."""
    places = max(0, -int(margin.as_tuple().exponent))
    number = Decimal(f"{Decimal(value):.{places}f}" if margin else value)
    return f"{EXACT.normalize(number):f}" if number else "0"


def _fill(text: Text, values: Mapping[str, str | int]) -> Text:
    def value(found: re.Match[str]) -> str:
        if not isinstance(given := values[found[1]], str | int | np.integer):
            raise TypeError(f"give {found[1]} as text or a whole number")
        return str(given)

    return {language: PLACEHOLDER.sub(value, prose) for language, prose in text.items()}
