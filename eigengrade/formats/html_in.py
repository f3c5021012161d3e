"""HTML to Markdown. It is sanitized first, and only text, structure and links come through."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from html.parser import HTMLParser

import nh3

from .containers import MOST_DEPTH
from .formulas import JOINER, MARKED, Warn, code, escaped, fence, formula, tidied, with_formulas
from .records import Broken, Skip

_BLOCKS = {"p", "div", "blockquote", "h1", "h2", "h3", "h4", "h5", "h6", "dt", "dd", "caption"}
_STARS = {"b": "**", "strong": "**", "i": "*", "em": "*", "u": "*"}
_MEDIA = {"audio", "video", "source", "iframe", "embed", "object", "svg", "math"}
_VOID = {"br", "hr", "img", "source", "embed"}
_OTHERS = {"a", "code", "pre", "sub", "sup", "ul", "ol", "li", "table", "tr", "td", "th"}
_KEPT = _BLOCKS | _STARS.keys() | _MEDIA | _VOID | _OTHERS | {"anki-mathjax"}
_cleaner = nh3.Cleaner(
    tags=_KEPT,
    clean_content_tags={"script", "style"},
    attributes={"*": {"src", "alt", "href", "data-equation-content", "block"}},
    url_schemes={"http", "https", "mailto", "data"},
    link_rel=None,
)
_KNOWN = "|".join(_KEPT | {"span", "font", "tbody", "thead", "script", "style", "s", "small"})
_TAG = rf"</?(?:{_KNOWN})(?:\s+[\w-]+\s*=[^<>]*)?\s*/?>"
_RAISED = str.maketrans("0123456789+-−=()niT", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾ⁿⁱᵀ")
_LOWERED = str.maketrans("0123456789+-−=()ijknpx", "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎ᵢⱼₖₙₚₓ")
_MOST_TAGS = 5000
_LINE, _BREAK = "\x01", "\x02"  # A new line to leave as it is, and a line break.

Locate = Callable[[str], str | None]  # A link's address on our site, if we have its file.


def lenient(text: str) -> str:
    """HTML for a text that may have tags, and in which any other < or new line means itself."""
    has_blocks = re.search(r"<(?:p|div|br|table|ul|ol|pre)[ />]", text)
    text = re.sub(rf"(?!{_TAG})<", "&lt;", text, flags=re.I)
    return text if has_blocks else text.replace("\n", "<br>")


def markdown_of(html: str, locate: Locate, warn: Warn) -> str:
    if html.count("<") > _MOST_TAGS:
        raise Skip("too-long")
    html = re.sub(f"[{JOINER}{_LINE}{_BREAK}]", "", html)
    tree = _Tree()
    if "<" in html or "&" in html:
        html = _cleaner.clean(MARKED.sub(_without_tags, html))
    tree.feed(html)
    tree.close()
    return tidied(_laid_out(_Writer(locate, warn).inside(tree.open[0])).replace(_LINE, "\n"))


def _without_tags(formula: re.Match[str]) -> str:
    """An editor leaves tags inside a formula, and a typist leaves a bare <."""
    return re.sub(_TAG, " ", formula[0]).replace("<", "&lt;")


@dataclass
class _Node:
    tag: str
    attributes: dict[str, str] = field(default_factory=dict)
    children: list["_Node | str"] = field(default_factory=list)

    @property
    def text(self) -> str:
        texts = (child if isinstance(child, str) else child.text for child in self.children)
        return "\n" if self.tag == "br" else "".join(texts)

    def having(self, *tags: str) -> list["_Node"]:
        return [child for child in self.children if isinstance(child, _Node) and child.tag in tags]


class _Tree(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.open = [_Node("")]

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.open[-1].children.append(node := _Node(tag, {k: v or "" for k, v in attrs}))
        self.open += [node] * (tag not in _VOID)
        if len(self.open) > MOST_DEPTH:
            raise Broken("too-deep")

    def handle_endtag(self, tag: str) -> None:
        if self.open[-1].tag == tag:
            self.open.pop()

    def handle_data(self, data: str) -> None:
        self.open[-1].children.append(data)


class _Writer:
    def __init__(self, locate: Locate, warn: Warn) -> None:
        self._locate, self._warn = locate, warn
        self._has_equation = False
        self._stars: set[str] = set()

    def inside(self, node: _Node) -> str:
        return "".join(map(self._written, node.children)).replace("****", "")

    def _written(self, node: _Node | str) -> str:
        if isinstance(node, str):
            return with_formulas(re.sub(r"\s+", " ", node), self._warn)
        match node.tag:
            case "br":
                return _BREAK
            case "img":
                return self._image(node.attributes)
            case "a":
                label = self.inside(node)
                before, after = (" " * edge.isspace() for edge in (label[:1], label[-1:]))
                return before + self._link(label, node.attributes.get("href", "")) + after
            case "code":
                return code(" ".join(node.text.split())) if node.text.strip() else ""
            case "pre":
                marks = fence(node.text, 3)
                return _block(f"{marks}\n{node.text.strip(chr(10))}\n{marks}")
            case "sub" | "sup":
                return _shifted(node)
            case "ul" | "ol":
                return self._list(node)
            case "table":
                return self._table(node)
            case "anki-mathjax":
                return formula(node.text, self._warn, "block" in node.attributes)
            case "math" if self._has_equation:  # Canvas repeats an equation for screen readers.
                return ""
            case tag if tag in _STARS:
                return self._stressed(node)
            case tag if tag in _MEDIA:
                return self._medium(node)
        return f"\n\n{self.inside(node)}\n\n"

    def _stressed(self, node: _Node) -> str:
        if (stars := _STARS[node.tag]) in self._stars:
            return self.inside(node)
        self._stars.add(stars)
        text = self.inside(node)
        self._stars.remove(stars)
        if not (core := text.strip(f" {_BREAK}")) or "\n" in core:
            return text
        first, last = (JOINER * (not edge.isalnum()) for edge in (core[0], core[-1]))
        return text.replace(core, f"{stars}{first}{core}{last}{stars}", 1)

    def _image(self, attributes: dict[str, str]) -> str:
        if latex := attributes.get("data-equation-content"):
            self._has_equation = True
            return formula(latex, self._warn)
        source, label = (
            attributes.get("src", ""),
            escaped(" ".join(attributes.get("alt", "").split())),
        )
        if address := self._locate(source):
            return f"![{_label(label)}]({address})"
        self._warn("no-file", source)
        return _outside_link(label or escaped(source.rpartition("/")[2][:80]), source)

    def _link(self, label: str, target: str) -> str:
        label = " ".join(label.replace(_BREAK, " ").split())
        if address := self._locate(target):
            return f"[{_label(label)}]({address})"
        if target and not re.match("https?:|mailto:|#", target):
            self._warn("no-file", target)
        return _outside_link(label, target)

    def _medium(self, node: _Node) -> str:
        if source := node.attributes.get("src"):
            return self._link(escaped(source.rpartition("/")[2][:80]) or node.tag, source)
        if sources := node.having("source"):
            return self._medium(sources[0])
        self._warn("no-file", f"<{node.tag}>")
        return escaped(" ".join(node.text.split()))

    def _list(self, node: _Node) -> str:
        items = []
        for number, item in enumerate(node.having("li", "ul", "ol"), 1):
            mark = f"{number}. " if node.tag == "ol" else "- "
            text = _laid_out(self.inside(item) if item.tag == "li" else self._list(item))
            items.append(mark + re.sub(f"[\n{_LINE}]", "\n" + " " * len(mark), text))
        return _block("\n".join(items))

    def _table(self, node: _Node) -> str:
        def cell(node: _Node) -> str:
            return " ".join(re.split(rf"[\s{_LINE}{_BREAK}]+", self.inside(node))).replace(
                "|", "\\|"
            )

        rows = [[*map(cell, row.having("td", "th"))] for row in node.having("tr")] or [[]]
        width = max(map(len, rows))
        rows[:1] = [(rows[0] + [""] * width)[:width], ["---"] * width]
        caption = "".join(map(self._written, node.having("caption")))
        return caption + _block("\n".join(f"| {' | '.join(row)} |" for row in rows if row))


def _shifted(node: _Node) -> str:
    table, sign = (_RAISED, "^") if node.tag == "sup" else (_LOWERED, "_")
    text = " ".join(node.text.split())
    return (
        text.translate(table) if {*map(ord, text)} <= table.keys() else escaped(f"{sign}({text})")
    )


def _label(text: str) -> str:
    return text if text.startswith("![") else re.sub(r"(?<!\\)([\[\]])", r"\\\1", text)


def _outside_link(label: str, target: str) -> str:
    is_link = re.fullmatch(r"(?:https?|mailto):[^\s<>\\]+", target)
    return f"[{_label(label)}](<{target}>)" if is_link else label


def _block(text: str) -> str:
    return "\n\n" + text.replace("\n", _LINE) + "\n\n"


def _laid_out(text: str) -> str:
    """Paragraphs apart, and breaks within them. Two breaks in a row part paragraphs too."""
    paragraphs = []
    for paragraph in re.split(f"\n+|{_BREAK} ?{_BREAK}", text):
        lines = (line.strip() for line in paragraph.split(_BREAK))
        paragraphs.append("  \n".join(filter(None, lines)))
    return "\n\n".join(filter(None, paragraphs))
