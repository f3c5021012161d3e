"""A question as it is put to one student. An attempt stores this, out of reach of later edits."""

import hashlib
import re
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from typing import Any, Self

from .markup import Text

SIMPLE_KINDS = ("single", "multiple", "numeric", "text", "essay")
CHOICE_KINDS = SIMPLE_KINDS[:2]
PART_KINDS = ("matching", "ordering", "blanks")  # Each is made of parts that are simple questions.
KINDS = (*SIMPLE_KINDS, *PART_KINDS, "description")
MOST_PARTS = 50
BLANK = re.compile(r"\[\[([1-9][0-9]?)\]\]")  # Where a part of that number goes in the prompt.
OUTCOMES = ("always", "right", "partly", "wrong")

# Stored only where they differ from these, so that a question without them keeps its digest.
_USUAL = {
    "weight": "",
    "interval": "",
    "points": "1",
    "remarks": {},
    "keeps_order": False,
    "matching": "",
    "is_all_or_nothing": False,
    "margin": "",
    "parts": [],
    "variables": [],
}


@dataclass(frozen=True, kw_only=True)
class Option:
    """A choice. In a numeric or text question it is an answer that is recognized, and not shown."""

    key: str  # Permanent. It may give the answer away, so it never reaches a student.
    right: bool
    why: Text
    misconception: str | None = None
    text: Text = field(default_factory=dict)  # Of a choice.
    value: str = ""  # Of a number: a decimal, which holds to within the question's tolerance.
    accepts: list[str] = field(default_factory=list)  # Of a short text.
    weight: str = ""  # A fraction of the credit, from -1 to 1. All options have one, or none.
    interval: str = ""  # Of a number, in place of the tolerance.
    margin: str = ""  # Where `value` is a formula: its tolerance, as in 0.01 or 5%.


@dataclass(frozen=True, kw_only=True)
class Posed:
    kind: str
    prompt: Text
    options: list[Option]
    tolerance: str = "0"
    figure: str = ""  # A data: address.
    points: str = "1"  # Its weight among the questions of an attempt.
    remarks: dict[str, Text] = field(default_factory=dict)  # Feedback on the whole, by outcome.
    keeps_order: bool = False
    matching: str = ""  # "any-case" or "same-case" make a short text's answers patterns.
    is_all_or_nothing: bool = False
    parts: list["Posed"] = field(default_factory=list)  # Their points share out its credit.
    variables: list[str] = field(default_factory=list)  # Of a template. See `calculated`.

    @property
    def is_choice(self) -> bool:
        return self.kind in CHOICE_KINDS

    @property
    def is_essay(self) -> bool:
        """It has no options. Staff mark it."""
        return self.kind == "essay"

    @property
    def is_description(self) -> bool:
        """It is read, and takes no answer."""
        return self.kind == "description"

    @property
    def misconceptions(self) -> set[str]:
        return {option.misconception for option in self.options if option.misconception}

    @property
    def margin(self) -> Decimal:
        return Decimal(self.tolerance)

    @property
    def is_weighted(self) -> bool:
        return any(option.weight for option in self.options)

    def weight_of(self, option: Option) -> Fraction:
        if option.weight or self.kind != "multiple":
            return Fraction(option.weight or option.right)
        # Right options share the credit and wrong ones its loss, so choosing all earns nothing.
        alike = sum(other.right == option.right for other in self.options)
        return Fraction(1 if option.right else -1, alike)

    def to_json(self) -> dict[str, Any]:
        parts = {"parts": [part.to_json() for part in self.parts]} if self.parts else {}
        return _stored(self) | {"options": list(map(_stored, self.options))} | parts

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        fields: dict[str, Any] = stored | {"options": [Option(**o) for o in stored["options"]]}
        fields["parts"] = [*map(cls.from_json, stored.get("parts", ()))]
        return cls(**fields)


def key_by_words(text: str) -> str:
    """For a choice of a part. Ids and shuffles follow keys, and the parts of a question share them.

    So a key that followed a choice's row would show which choices are all the right ones.
    """
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def key_fault(kind: str, options: list[Option]) -> str | None:
    """Whether a question has as many keys as its kind says: a name for what is wrong, or None."""
    if kind == "essay":
        return "essay-with-options" if options else None
    if kind not in SIMPLE_KINDS:
        return None
    right = sum(option.right for option in options)
    if right == 0:
        return "no-key"
    if any(option.weight for option in options):
        return None
    if kind in CHOICE_KINDS and right == len(options):
        return "no-wrong-option"
    return "many-keys" if kind == "single" and right > 1 else None


def _stored(record: Option | Posed) -> dict[str, Any]:
    return {name: v for name, v in vars(record).items() if name not in _USUAL or v != _USUAL[name]}
