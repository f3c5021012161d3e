"""Narrows a list of notes, the students' own too, to those that hold some words."""

import unicodedata

from .cards import Note, Term

_MOST_WORDS = 8
_PLAIN = str.maketrans("’", "'", '-–‐"“”')


def matches(note: Note, query: str) -> bool:
    other_names = note.term.also if note.term else ()
    text = folded("\n".join([*note.front.values(), *note.back.values(), *other_names]))
    return all(word in text for word in words_of(query))


def rank(term: Term, query: str) -> tuple[bool, bool, str]:
    """The term of that very name first, then those with it in their names, each from A to Z."""
    names, wanted = [*map(folded, (*term.name.values(), *term.also))], folded(query).strip()
    return wanted not in names, not any(wanted in name for name in names), names[0]


def words_of(query: str) -> list[str]:
    return folded(query).split()[:_MOST_WORDS]


def folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).translate(_PLAIN).casefold()
