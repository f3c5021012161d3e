"""A question as it is put to one student. An attempt stores this, out of reach of later edits."""

from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any, Self

from .markup import Text

KINDS = ("single", "multiple", "numeric", "text")
CHOICE_KINDS = KINDS[:2]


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


@dataclass(frozen=True, kw_only=True)
class Posed:
    kind: str
    prompt: Text
    options: list[Option]
    tolerance: str = "0"
    figure: str = ""  # A data: address.

    @property
    def is_choice(self) -> bool:
        return self.kind in CHOICE_KINDS

    @property
    def misconceptions(self) -> set[str]:
        return {option.misconception for option in self.options if option.misconception}

    @property
    def margin(self) -> Decimal:
        return Decimal(self.tolerance)

    def to_json(self) -> dict[str, Any]:
        return {**vars(self), "options": [{**vars(option)} for option in self.options]}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        fields: dict[str, Any] = stored | {"options": [Option(**o) for o in stored["options"]]}
        return cls(**fields)


def key_fault(kind: str, options: list[Option]) -> str | None:
    """Whether a question has as many keys as its kind says: a name for what is wrong, or None."""
    right = sum(option.right for option in options)
    if right == 0:
        return "no-key"
    if kind in CHOICE_KINDS and right == len(options):
        return "no-wrong-option"
    return "many-keys" if kind == "single" and right > 1 else None
