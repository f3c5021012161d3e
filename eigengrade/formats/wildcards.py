"""The variables of a calculated question, from Moodle's {a} or Canvas's [a] to our <<a>>."""

import re
from collections.abc import Iterable

from eigengrade.chapters import calculated
from eigengrade.chapters.arithmetic import BadFormula, Undefined

from . import answers
from .convert import posed_from
from .records import Question, Skip

_STAND_IN = re.compile("70918273[0-9]{2}645")  # Digits are safe in Markdown and in LaTeX alike.
_COMPUTED = re.compile(r"\{=((?:[^{}]|\{[^{}]*+\})*+)\}")


class Wildcards:
    def __init__(self, brackets: str) -> None:
        opening, closing = map(re.escape, brackets)
        self._wildcard = re.compile(f"{opening}([^{opening}{closing}]++){closing}")
        self._ours: dict[str, str] = {}  # By the file's name for it.
        self._definitions: dict[str, str] = {}

    def define(self, theirs: str, definition: str) -> str:
        """Says what we call it."""
        name = theirs if re.fullmatch("[A-Za-z][A-Za-z0-9_]{0,30}", theirs) else "v"
        if len(self._definitions) > 50:
            raise Skip("too-long")
        while name in self._definitions:
            name += str(len(self._definitions))
        self._ours.setdefault(theirs, name)
        self._definitions[name] = definition
        return name

    def define_list(self, theirs: str, values: Iterable[str]) -> str:
        numbers = [answers.plain(answers.number(value)) for value in values]
        return self.define(theirs, "; ".join(numbers))

    def formula(self, text: str) -> str:
        return " ".join(self._wildcard.sub(lambda m: self._ours.get(m[1], m[0]), text).split())

    def hidden(self, text: str, places: str = "") -> str:
        """With stand-ins that pass through the conversion to Markdown, in formulas too."""

        def computed(found: re.Match[str]) -> str:
            formula = self.formula(found[1])
            return self._stand_in(
                self.define("", f"round({formula}, {places})" if places else formula)
            )

        def named(found: re.Match[str]) -> str:
            return self._stand_in(self._ours[found[1]]) if found[1] in self._ours else found[0]

        return self._wildcard.sub(named, _COMPUTED.sub(computed, text))

    def shown(self, markdown: str) -> str:
        names = {_number(at): f"<<{name}>>" for at, name in enumerate(self._definitions)}
        return _STAND_IN.sub(lambda found: names.get(found[0], found[0]), markdown)

    @property
    def lines(self) -> list[str]:
        return [f"{name} = {definition}" for name, definition in self._definitions.items()]

    def _stand_in(self, name: str) -> str:
        return _number([*self._definitions].index(name))


def checked(question: Question) -> Question:
    """As `answers.checked`, and its formulas can be worked out."""
    question = answers.checked(question)
    try:
        if question.variables:
            calculated.check(posed_from(question))
    except BadFormula as bad:
        raise Skip("bad-formula", bad) from None
    except Undefined:
        raise Skip("undefined") from None
    return question


def _number(at: int) -> str:
    return f"70918273{at:02}645"
