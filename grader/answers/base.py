from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import SupportsFloat

import numpy as np

TOLERANCE = 1e-5


@dataclass(frozen=True)
class Flaw:
    """A property that a value lacks: a key of messages.toml, and what goes in its sentence."""

    key: str
    params: dict[str, int | str] = field(default_factory=dict)


class AnswerSet(ABC):
    @abstractmethod
    def check(self, value: np.ndarray) -> Flaw | None:
        """None for a member. `value` is finite and shaped like a sample, and otherwise anything."""

    @abstractmethod
    def sample(self, rng: np.random.Generator) -> np.ndarray:
        """A random member."""

    def __contains__(self, value: np.ndarray) -> bool:
        return self.check(value) is None


class AnyOf(AnswerSet):
    """The members of several sets. The first is the typical one: it gives samples and flaws.

    AnyOf(CloseTo(squares / n), CloseTo(squares / (n - 1)))
    """

    def __init__(self, typical: AnswerSet, *others: AnswerSet) -> None:
        self._typical, self._others = typical, others

    def check(self, value: np.ndarray) -> Flaw | None:
        flaw = self._typical.check(value)
        return None if flaw is None or any(value in other for other in self._others) else flaw

    def sample(self, rng: np.random.Generator) -> np.ndarray:
        return self._typical.sample(rng)


def first_miss(holds: np.ndarray) -> tuple[int, ...] | None:
    """Where a property first fails. Ask "does it hold?", not the opposite: NaN says no to both."""
    return None if holds.all() else tuple(int(i) for i in np.argwhere(~holds)[0])


def figure(number: SupportsFloat) -> str:
    return format(float(number), ".6g")
