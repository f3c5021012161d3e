from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, SupportsFloat

import numpy as np
from numpy.typing import ArrayLike

TOLERANCE = 1e-5


@dataclass(frozen=True)
class Flaw:
    """A property that a value lacks: the key of a sentence, and what goes in it.

    The sentence is in messages.toml, or under `[flaws]` in the exercise's own file.

        Flaw("not-a-root", {"row": 2, "got": residuals[2]})
    """

    key: str
    params: dict[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.params.update({name: _as_stored(value) for name, value in self.params.items()})


class AnswerSet(ABC):
    # A set that knows its shape can stand for a mistake whose output has the wrong one.
    shape: tuple[int, ...] | None = None
    is_one_value = False  # But for rounding.

    @abstractmethod
    def check(self, value: np.ndarray) -> Flaw | None:
        """None for a member. `value` is finite and shaped like a sample, and otherwise anything."""

    @abstractmethod
    def sample(self, rng: np.random.Generator) -> np.ndarray:
        """A random member."""

    def typical(self) -> np.ndarray:
        """A member to show: always the same one, and with no rounding added."""
        return self.sample(np.random.default_rng(0))

    def __contains__(self, value: np.ndarray) -> bool:
        return self.check(value) is None


class AnyOf(AnswerSet):
    """The members of several sets. The first is the typical one: it gives samples and flaws.

    AnyOf(CloseTo(squares / n), CloseTo(squares / (n - 1)))
    """

    def __init__(self, typical: AnswerSet, *others: AnswerSet) -> None:
        self._typical, self._others, self.shape = typical, others, typical.shape

    def check(self, value: np.ndarray) -> Flaw | None:
        flaw = self._typical.check(value)
        return None if flaw is None or any(value in other for other in self._others) else flaw

    def sample(self, rng: np.random.Generator) -> np.ndarray:
        return self._typical.sample(rng)

    def typical(self) -> np.ndarray:
        return self._typical.typical()


class Checked(AnswerSet):
    """The values in which `check` finds no flaw. `sample` draws one, as freely as it can.

    `check` gets finite floats in the sample's shape, and must not raise on any of them. With its
    `shape`, the set can stand for a mistake whose output has the wrong one.

        Checked(lambda x: None if x @ x <= 1 else Flaw("outside"), lambda rng: rng.random(2) / 2)
    """

    def __init__(
        self,
        check: Callable[[np.ndarray], Flaw | None],
        sample: Callable[[np.random.Generator], ArrayLike],
        *,
        shape: tuple[int, ...] | None = None,
    ) -> None:
        self._check, self._sample, self.shape = check, sample, shape

    def check(self, value: np.ndarray) -> Flaw | None:
        return self._check(np.asarray(value, float))

    def sample(self, rng: np.random.Generator) -> np.ndarray:
        return np.asarray(self._sample(rng))


def first_miss(holds: np.ndarray) -> tuple[int, ...] | None:
    """Where a property first fails. Ask "does it hold?", not the opposite: NaN says no to both.

    if at := first_miss(weights >= 0):
        return Flaw("negative", {"row": at[0]})
    """
    if not holds.size or holds.flat[first := holds.argmin()]:
        return None
    return tuple(map(int, np.unravel_index(first, holds.shape)))


def figure(number: SupportsFloat) -> str:
    return format(float(number), ".6g")


def _as_stored(param: Any) -> int | str:
    if isinstance(param, str):
        return param
    return int(param) if isinstance(param, int | np.integer) else figure(param)
