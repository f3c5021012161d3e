"""Markdown with dollar math, to HTML with MathML. Raw HTML in the text stays text.

Whatever renders a text raises `OverLimit` for one that would cost too much.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.ruler import StateBase
from markdown_it.token import Token
from math_core import LatexToMathML
from mdit_py_cjk_friendly import cjk_friendly
from mdit_py_plugins.dollarmath import dollarmath_plugin

from . import limits
from .limits import OverLimit

Text = Mapping[str, str]  # By language.

PLACEHOLDER = re.compile(r"<<(\w+)>>")

_PLAIN = re.compile(r"[^$`#~\n]*")  # Most texts are, and parsing them all would slow each start.
_ONE_LINE = re.compile(r"[^\W\d_].*")  # After a letter, a line cannot open a block.
_MOST_CACHED = 16_000_000  # Characters.
_latex = LatexToMathML(fancy_error=False)


def _math(latex: str, options: dict[str, Any]) -> str:
    limits.check_formula(latex)
    return _latex.convert_with_local_state(latex, displaystyle=options["display_mode"])


def _in_time(state: StateBase, *_: object) -> bool:
    """A rule that matches nothing. It ends a parse that is slow in a way that no limit foresaw."""
    if "until" in state.env and limits.cpu_time() > state.env["until"]:
        raise OverLimit("slow-text")
    return False


def parser(math: Callable[[str, dict[str, Any]], str]) -> MarkdownIt:
    markdown = (
        MarkdownIt("commonmark", {"html": False})
        .enable("table")
        .use(cjk_friendly)
        .use(
            dollarmath_plugin,
            allow_space=False,
            allow_digits=False,
            double_inline=True,
            renderer=math,
        )
    )
    # Within a sentence, $$ means what $ does.
    rules = markdown.renderer.rules  # type: ignore[attr-defined]
    rules["math_inline_double"] = rules["math_inline"]
    markdown.block.ruler.before("table", "in_time", _in_time)
    markdown.inline.ruler.before("text", "in_time", _in_time)
    return markdown


_markdown = parser(_math)


class _Cache(dict[tuple[str, bool], str]):
    """Bounded by the size of its texts, and not by their number."""

    size = 0

    def __missing__(self, key: tuple[str, bool]) -> str:
        html = html_by(_markdown, key[0], is_inline=key[1])
        if self.size > _MOST_CACHED:
            self.clear()
            self.size = 0
        self[key] = html
        self.size += len(key[0]) + len(html) + 200
        return html


_cache = _Cache()


def render(text: str, *, is_inline: bool = False) -> str:
    """Raises math_core.LatexError for a formula with a typo."""
    with limits.charged() as left:
        html = _cache[text, is_inline]
        left.characters -= len(html)
    return html


def render_once(text: str) -> str:
    """For a chapter's own text, in bulk: it is neither cached nor charged to the request."""
    return html_by(_markdown, text)


def render_inline(text: str) -> str:
    return render(text, is_inline=True)


def html_by(markdown: MarkdownIt, text: str, *, is_inline: bool = False) -> str:
    tokens = _parsed(markdown, text, is_inline=is_inline)
    # A link's address is written out again wherever its label is used.
    addresses = (len(str(value)) for t in _flattened(tokens) for value in t.attrs.values())
    if sum(addresses) <= limits.MOST_HTML:
        html = str(markdown.renderer.render(tokens, markdown.options, {}))
        if len(html) <= limits.MOST_HTML:
            return html
    raise OverLimit("expansion")


def _parsed(markdown: MarkdownIt, text: str, *, is_inline: bool = False) -> list[Token]:
    limits.check_text(text)
    parse = markdown.parseInline if is_inline else markdown.parse
    return parse(text, {"until": limits.cpu_time() + limits.MOST_SECONDS})


def excerpt(text: str, length: int = 80) -> str:
    """Its first words with no markup, for a list or a log. A formula stays as LaTeX."""
    with suppress(OverLimit), limits.charged():
        leaves = (t for t in _flattened(_parsed(_markdown, text)) if not t.children)
        text = "".join(t.content or " " * (t.block or "break" in t.type) for t in leaves)
    line = " ".join(text.split())
    return line if len(line) <= length else f"{line[: length - 1]}…"


def skeleton(text: str) -> dict[str, list[str]]:
    """What a translation must keep. Word order differs, so formulas and code may move."""
    parse = _markdown.parseInline if _ONE_LINE.fullmatch(text) else _markdown.parse
    tokens = [] if _PLAIN.fullmatch(text) else list(_flattened(parse(text)))
    return {
        "sections": [token.tag for token in tokens if token.type == "heading_open"],
        "formulas": sorted({t.content.strip() for t in tokens if t.type.startswith("math")}),
        "placeholders": sorted(set(PLACEHOLDER.findall(text))),
        "code": sorted({t.content for t in tokens if t.type in ("code_inline", "fence")}),
    }


def check_formulas(formulas: list[str]) -> None:
    """Raises math_core.LatexError for one with a typo."""
    for formula in formulas:
        _math(PLACEHOLDER.sub("1", formula), {"display_mode": True})


def links(text: str) -> list[str]:
    tokens = _flattened(_markdown.parse(text))
    return [str(token.attrs["href"]) for token in tokens if token.type == "link_open"]


def unrendered(text: str) -> list[str]:
    """The pieces of text that still show the marks of a formula or of emphasis."""
    pieces = (token.content for token in _flattened(_markdown.parse(text)) if token.type == "text")
    return [piece[:60] for piece in pieces if "$" in piece or "**" in piece]


def _flattened(tokens: list[Token]) -> Iterator[Token]:
    for token in tokens:
        yield token
        yield from _flattened(token.children or [])
