"""Plain text with LaTeX as Moodle, Canvas and Anki mark it, to Markdown with dollar math."""

import re
from collections.abc import Callable

from math_core import LatexError

from eigengrade.chapters.markup import check_formulas

from .doubts import is_asked

# Invisible. It parts a dollar sign or a star from a neighbor that would stop it being markup.
JOINER = "\u2060"

# No branch runs past the next opening mark, so a text full of them takes linear time.
MARKED = re.compile(
    r"(?<!\\)\\\((?P<inline>(?:[^\\]|\\[^()])++)\\\)"
    r"|(?<!\\)\\\[(?P<display>(?:[^\\]|\\[^\[\]])++)\\\]"
    r"|\[\$\](?P<anki>[^$]+?)\[/\$\]"
    r"|\[\$\$\](?P<anki_display>[^$]+?)\[/\$\$\]"
    r"|\$\$(?P<doubled>[^$]++)\$\$"
)
# What may be a formula between single dollar signs. R's df$x and a shell's $A/$B are not.
FORMULA = re.compile(
    MARKED.pattern
    + r"|(?<![\\0-9A-Za-z_.)\]`])\$(?![\s~=])(?P<single>[^$\n`]++)(?<![\s\\/:])\$(?!\d)"
)
_CODE = r"(?P<code>```(?:[^`]|`(?!``))*+```|`[^`\n]++`)"
_CODE_OR_FORMULA = re.compile(f"{_CODE}|{FORMULA.pattern}")
_CODE_OR_DOLLAR = re.compile(rf"{_CODE}|(?<!\\)\$")
_MARKUP = re.compile(r"[`$*]|\\(?![^\W_]| )|&(?=#?\w+;)|\](?=[(:\[])|<(?=\w+:)|_+")
_BLOCK_MARK = re.compile(
    r"^( *\d+)(?=[.)](?: |$))|^( *)(?=#+(?: |$)|>|[-+](?: |$)|[-=~]+ *$|~~~|___+ *$)", re.M
)

Warn = Callable[[str, str], None]


def with_formulas(text: str, warn: Warn, other: Callable[[str], str] | None = None) -> str:
    """`other` is for what lies between formulas. By default it is escaped."""
    pieces, start, other = [], 0, other or escaped
    for found in _CODE_OR_FORMULA.finditer(text):
        kind = found.lastgroup or ""
        if kind == "single":
            warn("dollars-as-math", found[0])
        if kind == "code" or (kind == "single" and not is_asked("dollars-as-math")):
            continue
        # Moodle's authors write $$ within a sentence, where a display would break it up.
        is_display = "display" in kind or (kind == "doubled" and found[0] == text)
        pieces += [other(text[start : found.start()]), formula(found[kind], warn, is_display)]
        start = found.end()
    return "".join(pieces) + other(text[start:])


def dollars_escaped(markdown: str) -> str:
    return _CODE_OR_DOLLAR.sub(lambda found: found["code"] or r"\$", markdown)


def formula(latex: str, warn: Warn, is_display: bool = False) -> str:
    """Call `tidied` on the whole text afterwards."""
    if not (latex := " ".join(latex.split())):
        return ""
    try:
        check_formulas([latex])
    except LatexError:
        warn("formula", latex)
        return code(latex)
    return f"\n\n$${latex}$$\n\n" if is_display else f"{JOINER}${latex}${JOINER}"


def code(text: str) -> str:
    return f"`{text}`" if "`" not in text else f"{fence(text, 1)} {text} {fence(text, 1)}"


def fence(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])


def escaped(text: str) -> str:
    """No more than it must, since an instructor will read and edit the result."""
    # Spaces at the ends may be dropped later, so they shield nothing.
    start, end = len(text) - len(text.lstrip()), len(text.rstrip())

    def escape(found: re.Match[str]) -> str:
        is_inside = start < found.start() and found.end() < end
        around = text[found.start() - 1] + text[found.end()] if is_inside else ""
        is_inert = around == "  " or (found[0][0] == "_" and around.isalnum())
        return found[0] if found[0][0] in "*_" and is_inert else "".join(f"\\{c}" for c in found[0])

    return _BLOCK_MARK.sub(r"\1\2\\", _MARKUP.sub(escape, text))


def tidied(markdown: str) -> str:
    """Without the joiners that nothing needs."""
    markdown = re.sub(
        rf"(?<![\d$\\{JOINER}]){JOINER}(?=\$)|(?<=\$){JOINER}(?![\d${JOINER}])", "", markdown
    )
    markdown = re.sub(rf"{JOINER}(\*+)(?!\S)|(?<!\S)(\*+){JOINER}", r"\1\2", markdown)
    return markdown.strip()
