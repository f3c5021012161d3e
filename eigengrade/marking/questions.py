"""What an activity tells of the parts of its items that staff mark."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from eigengrade.chapters.markup import Text
from eigengrade.courses.models import Attachment


@dataclass(frozen=True)
class Line:
    """Of the rubric that its author suggests."""

    text: Text
    costs: int
    misconception: str


@dataclass(frozen=True)
class Question:
    """A drawn or written step, an essay, or a file. Its texts are in the reader's language."""

    key: str
    title: str
    prompt: str
    points: int | Decimal
    lines: Sequence[Line] = ()


@dataclass(frozen=True)
class Answer:
    address: str  # Of the whole work, which names its student.
    text: str = ""
    figures: Sequence[str] = ()  # As data: addresses.
    background: Sequence[str] = ()  # Figures that a text is about.
    file: Attachment | None = None
