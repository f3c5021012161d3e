"""Cuts text into the words that are indexed. Chinese has no spaces, so it is cut into pairs."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations, pairwise

from tantivy import Filter, TextAnalyzerBuilder, Tokenizer

_PIECE = re.compile(r"(?P<chinese>[\u3400-\u9fff]+)|[a-z0-9]+(?:[-‐–_][a-z0-9]+)*\+*|[α-ω]")
_MOST_UNITS = 24
_PART = re.compile(r"[a-z0-9]+")
_ASKING = re.compile(
    r"\b(?:a|an|and|are|do|does|for|how|i|in|is|of|or|should|the|to|versus|vs|what|when|why)\b(?!-)"
    "|['’]s\\b|是什麼|什麼是|為什麼|怎麼|如何|要不要|差別|差在哪|[的嗎跟]"
)
_stemmer = TextAnalyzerBuilder(Tokenizer.whitespace()).filter(Filter.stemmer("english")).build()


def folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).lower()


def words_in(text: str) -> Iterator[str]:
    """`K-means` is also `kmeans`. A lone character finds the longer words that hold it."""
    for piece in _PIECE.finditer(folded(text)):
        yield from _words(piece)
        if piece["chinese"] and len(piece[0]) > 1:
            yield from piece[0]


def words_of_query(query: str) -> list[str]:
    """Two words may be one that is written with a hyphen, so they are also tried as one."""
    pieces = [*_PIECE.finditer(_ASKING.sub(" ", folded(query)))]
    latin = [piece[0] for piece in pieces if piece[0].isascii() and piece[0].isalpha()]
    joined = [_stem(first + second) for first, second in pairwise(latin)]
    return [*dict.fromkeys([*(word for piece in pieces for word in _words(piece)), *joined])]


def name_of(text: str) -> str:
    """As one word, so that PCA is not taken for kernel PCA."""
    return "".join(_units(text))


def names_in(query: str) -> dict[str, float]:
    """Every stretch of it could be a name. Each comes with its share of the query, squared."""
    units = _units(_ASKING.sub(" ", folded(query)))[:_MOST_UNITS]
    stretches = combinations(range(len(units) + 1), 2)
    return {"".join(units[a:b]): ((b - a) / len(units)) ** 2 for a, b in stretches}


def _units(text: str) -> list[str]:
    return [_stem(unit) for unit in re.findall(r"(?!\bs\b)(?:[a-z0-9]+|\w)", folded(text))]


def places_of(words: list[str], text: str) -> Iterator[tuple[int, int]]:
    """Where the text has them."""
    if len(plain := folded(text)) != len(text):  # A ligature or the like has been spelled out.
        plain = text.lower()
    for piece in _PIECE.finditer(plain):
        if not piece["chinese"]:
            yield from [piece.span()] if set(_words(piece)) & set(words) else []
            continue
        for word in words:
            if (place := piece[0].find(word)) >= 0:
                yield piece.start() + place, piece.start() + place + len(word)


def _words(piece: re.Match[str]) -> list[str]:
    if piece["chinese"]:
        return [first + second for first, second in pairwise(piece[0])] or [piece[0]]
    parts = _PART.findall(piece[0]) or [piece[0]]
    whole = "".join(parts)
    marked = [whole + "++"] if piece[0].endswith("++") else []
    return [*dict.fromkeys(map(_stem, [*parts, whole])), *marked]


@lru_cache(20_000)
def _stem(word: str) -> str:
    """The stemmer takes no `s` from a word without a vowel, such as GMMs."""
    plain = re.sub(r"^([^aeiouy]{2,})s$", r"\1", word).replace("ised", "ized")
    return _stemmer.analyze(plain)[0]
