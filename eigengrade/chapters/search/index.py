"""Ranks entries by BM25, with more weight on what an entry is called and what it defines."""

import re
import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

from tantivy import Document, Index, Occur, Query, SchemaBuilder

from eigengrade.chapters.chapter import Contents

from .entries import SECTION, Entry, entries_of
from .words import name_of, names_in, places_of, words_in, words_of_query

_FIELDS = ("text", "title", "topic")
_DEFINING = 20  # Points for defining what was asked, by how much of the query that is.
_BESIDE_A_SECTION = 0.45  # The weight of a card, a term or an exercise.
_MOST_FOUND, _MOST_WORDS, _EXCERPT = 30, 40, {"en": 170, "zh-hant": 90}
_building = threading.Lock()


@dataclass(frozen=True)
class Found:
    entry: Entry
    title: str
    parts: list[tuple[str, bool]]  # Of the excerpt, each with whether it was asked for.

    @property
    def excerpt(self) -> str:
        return "".join(text for text, _is_asked in self.parts)


def search(
    content: Contents, query: str, language: str, is_shown: Callable[[Entry], bool]
) -> list[Found]:
    """The best first."""
    if not (words := words_of_query(query)[:_MOST_WORDS]):
        return []
    with _building:
        index, entries = _index(content)
    terms = [Query.term_query(index.schema, f, word, "freq") for f in _FIELDS for word in words]
    for name, share in names_in(query).items():
        defines = Query.term_query(index.schema, "names", name, "freq")
        terms.append(Query.const_score_query(defines, _DEFINING * share))
    searcher, wanted = index.searcher(), Query.boolean_query([(Occur.Should, t) for t in terms])
    scored = []
    for score, address in searcher.search(wanted, len(entries) + 1).hits:
        place = searcher.doc(address)["place"][0]
        scored.append(
            (-score * (1 if entries[place].kind == SECTION else _BESIDE_A_SECTION), place)
        )
    best = [entries[place] for _score, place in sorted(scored) if is_shown(entries[place])]
    return [
        Found(entry, entry.title[language], _excerpt(entry.text[language], words, language))
        for entry in best[:_MOST_FOUND]
    ]


@lru_cache(16)
def _index(content: Contents) -> tuple[Index, list[Entry]]:
    entries = [e for topic in content.topics for e in entries_of(topic, content.misconceptions)]
    builder = SchemaBuilder().add_unsigned_field("place", stored=True)
    for name in (*_FIELDS, "names"):
        builder.add_text_field(name, tokenizer_name="whitespace", index_option="freq")
    index = Index(builder.build())
    writer = index.writer(15_000_000, 1)
    for place, entry in enumerate(entries):
        document = Document(names=" ".join({*map(name_of, entry.names)}))
        document.add_unsigned("place", place)
        for name, text in (
            ("text", entry.text),
            ("title", entry.title),
            ("topic", entry.topic.title),
        ):
            document.add_text(name, " ".join(words_in("\n".join(text.values()))))
        writer.add_document(document)
    writer.commit()
    writer.wait_merging_threads()
    index.reload()
    return index, entries


def _excerpt(text: str, words: list[str], language: str) -> list[tuple[str, bool]]:
    """From the sentence after which most of the words come soon."""
    places, length = sorted(places_of(words, text)), _EXCERPT[language]

    def variety(start: int) -> int:
        return len({text[a:b].lower() for a, b in places if start <= a and b <= start + length})

    start = max((_start_before(text, a, length // 2) for a, _ in places), key=variety, default=0)
    parts, at, end = [], start, start + length
    for a, b in (place for place in places if start < place[1] <= end):
        parts += [(text[at:a], False), (text[max(a, at) : b], True)]
        at = max(at, b)
    rest = text[at:end] + "…" * (end < len(text))
    return [part for part in (*parts, (rest, False)) if part[0]]


def _start_before(text: str, place: int, most: int) -> int:
    """That of its sentence or, if that is too far back, of a word."""
    earliest = max(0, place - most)
    if stops := [*re.finditer("[.?] |[。？]", text[earliest:place])]:
        return earliest + stops[-1].end()
    return earliest and max(earliest, text.find(" ", earliest, place) + 1)
