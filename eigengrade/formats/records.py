"""What every reader gives, and what it says of the rest of the file."""

from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from typing import Generic, NamedTuple, TypeVar

T = TypeVar("T")


class Place(NamedTuple):
    number: int = 0  # Of a line or, in an Anki package, of a note. 0 is the whole file.
    unit: str = "line"
    member: str = ""  # Of an archive.


class Remark(NamedTuple):
    """A key that the site puts into words, and what goes in them."""

    place: Place
    key: str
    detail: str = ""


class Broken(Exception):
    """The whole file is refused."""

    def __init__(self, key: str, detail: object = "", place: Place | None = None) -> None:
        super().__init__(key, detail, place)
        self.remark = Remark(place or Place(), key, str(detail)[:200])


class Skip(Exception):
    """One question or card is left out. The arguments are a remark's key and detail."""


@dataclass(frozen=True)
class Answer:
    text: str  # Markdown for a choice, a pattern for a short text, a decimal or * for a number.
    weight: Fraction
    feedback: str = ""
    interval: str = ""  # Of a number, as in `eigengrade.chapters.typed_answers.in_interval`.
    margin: str = ""  # Where the text is a formula.


class Group(NamedTuple):
    """Questions of which a quiz draws some."""

    quiz: str  # The category of the quiz's other questions.
    name: str
    draw: int


@dataclass(frozen=True)
class Question:
    """Its prose is Markdown with math between dollar signs, and links to `Reading.files`."""

    kind: str
    prompt: str
    answers: list[Answer]
    title: str = ""
    category: str = ""
    points: Decimal = Decimal(1)
    remarks: dict[str, str] = field(
        default_factory=dict
    )  # By `eigengrade.chapters.questions.OUTCOMES`.
    keeps_order: bool = False
    minds_case: bool = False
    is_all_or_nothing: bool = False
    parts: list["Question"] = field(default_factory=list)
    variables: list[str] = field(default_factory=list)  # As in `eigengrade.chapters.calculated`.
    group: Group | None = None


@dataclass(frozen=True)
class Card:
    front: str
    back: str
    guid: str = ""
    tags: tuple[str, ...] = ()


@dataclass
class Reading(Generic[T]):
    items: list[T] = field(default_factory=list)
    skipped: list[Remark] = field(default_factory=list)
    warnings: list[Remark] = field(default_factory=list)  # About items that lost something.
    files: dict[str, bytes] = field(default_factory=dict)
    length: int = field(default=0, compare=False)  # Of all its prose.
