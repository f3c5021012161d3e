"""What can be found in a topic, as plain text in each language."""

import html
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial

from eigengrade.chapters.cards import Term, faces
from eigengrade.chapters.chapter import Misconception, Topic
from eigengrade.chapters.lessons import Section
from eigengrade.chapters.markup import Text, render_once
from grader.reports.messages import LANGUAGES

from .words import words_in

SECTION, CARD, TERM = "section", "card", "term"  # The other kinds are those of problems.

_TAG, _BOLD = re.compile(r"<[^>]*>"), re.compile(r"\*\*(.+?)\*\*")


@dataclass(frozen=True, eq=False)
class Entry:
    kind: str
    topic: Topic
    key: str
    title: Text
    text: Text
    names: list[str] = field(default_factory=list)  # Of what it defines.


def entries_of(topic: Topic, catalog: Mapping[str, Misconception]) -> Iterator[Entry]:
    terms = [note.term for note in topic.notes if note.term]
    sections = [*_sections(topic, catalog)]
    homes = [max(sections, key=partial(_claim_on, term), default=None) for term in terms]
    for term, home in zip(terms, homes, strict=True):
        if home:
            home.names.extend(_names(term))
    yield from sections
    for problem in topic.problems:
        yield Entry(problem.kind, topic, problem.key, problem.title, _plain(problem.statement))
    for term in terms:
        yield Entry(TERM, topic, term.key, term.name, _plain(term.definition), _names(term))
    for note in (note for note in topic.notes if not note.term):
        sides = {n: faces(note.front[n], note.back[n], note.numbers[0]) for n in LANGUAGES}
        front, back = ({n: pair[side] for n, pair in sides.items()} for side in (0, 1))
        yield Entry(CARD, topic, note.key, _plain(front), _plain(back))


def _sections(topic: Topic, catalog: Mapping[str, Misconception]) -> Iterator[Entry]:
    translations = topic.lesson.sections if topic.lesson else {}
    for place, key in enumerate(section.key for section in translations.get("en", ())):
        both = {language: sections[place] for language, sections in translations.items()}
        title = {n: section.title or topic.title[n] for n, section in both.items()}
        text = {n: "\n\n".join(_passages(section, n, catalog)) for n, section in both.items()}
        bold = [name for prose in text.values() for name in _BOLD.findall(prose)]
        yield Entry(SECTION, topic, key, _plain(title), _plain(text), [*map(_text_of, bold)])


def _passages(section: Section, language: str, catalog: Mapping[str, Misconception]) -> list[str]:
    pitfalls = [catalog[key] for key in section.named("pitfalls") if key in catalog]
    told = [text[language] for entry in pitfalls for text in (entry.belief, entry.truth)]
    read = replace(section, title="", blocks=[b for b in section.blocks if b.kind != "run"])
    return [read.prose, *told]


def _claim_on(term: Term, section: Entry) -> tuple[bool, bool, bool]:
    """The first section that sets a term in bold defines it, or else one that is named for it."""
    wanted = set(words_in(term.name["en"]))

    def has_it(texts: Iterable[str]) -> bool:
        return any(wanted <= set(words_in(text)) for text in texts)

    return (
        has_it(section.names),
        has_it([section.title["en"]]),
        term.name["en"] in section.text["en"],
    )


def _names(term: Term) -> list[str]:
    return [*term.name.values(), *term.also]


def _plain(text: Text) -> Text:
    return {language: _text_of(markdown) for language, markdown in text.items()}


def _text_of(markdown: str) -> str:
    """As it is read, so a formula has its letters and none of its LaTeX."""
    return " ".join(html.unescape(_TAG.sub("", render_once(markdown))).split())
