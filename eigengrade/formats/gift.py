"""Moodle's GIFT. Structure is found in a masked copy, where escapes and formulas are inert."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

from . import answers
from .containers import check_count
from .entries import Entry, entry_in
from .formulas import FORMULA
from .parts import matched
from .records import Answer, Broken, Place, Question, Reading, Skip

_ESCAPE = re.compile(r"\\([\\:#={}~n])")
# Only in a formula is \n the start of one of these, and not a new line.
_ESCAPE_IN_MATH = re.compile(
    r"\\(?!n(?:u|e|eq|eg|i|ot|otin|abla|mid|leq|geq|less|gtr|sim|cong|parallel|exists|subseteq"
    r"|earrow|warrow|rightarrow|atural|ewline)(?![a-zA-Z]))(\\(?!\s)|[:#={}~n])"
)
_MATH = re.compile(FORMULA.pattern + r"|\\\\\((?:[^\\]|\\\\[^()]|\\[^\\])++\\\\\)")
_SYNTAX = re.compile(r"\s*\[(html|moodle|plain|markdown)\]")
_WEIGHT = re.compile(r"\s*%(-?[\d.,]+)%")
_TRUTH = {"T": True, "TRUE": True, "F": False, "FALSE": False}
_BLANK = "_____"
_MOST_MARKS = 2000


@dataclass(frozen=True)
class _Text:
    raw: str
    mask: str

    def __getitem__(self, part: slice) -> "_Text":
        return _Text(self.raw[part], self.mask[part])

    def partition(self, mark: str) -> tuple["_Text", "_Text"]:
        at = self.mask.index(mark) if mark in self.mask else len(self.mask)
        return self[:at], self[at + len(mark) :]

    def strip(self) -> "_Text":
        return self[len(self.raw) - len(self.raw.lstrip()) : len(self.raw.rstrip())]

    @property
    def plain(self) -> str:
        pieces, start = [], 0
        for found in _formulas(self.raw):
            is_raw = "{" in _ESCAPE.sub("", found[0])  # Typed as LaTeX, with no GIFT escapes.
            escape = _ESCAPE if found[0].startswith("\\\\") else _ESCAPE_IN_MATH
            math = found[0] if is_raw else escape.sub(_unescaped, found[0])
            pieces += [_ESCAPE.sub(_unescaped, self.raw[start : found.start()]), math]
            start = found.end()
        return ("".join(pieces) + _ESCAPE.sub(_unescaped, self.raw[start:])).strip()


def read(text: str) -> Reading[Question]:
    reading, category, blocks = Reading[Question](), "", []
    for line, block in _blocks(text):
        if block.raw.lstrip()[:10].upper() == "$CATEGORY:":
            category = answers.moodle_category(block.raw.lstrip()[10:])
        else:
            blocks.append((line, block, category))
            check_count(len(blocks))
    for line, block, category in blocks:
        with entry_in(reading, Place(line)) as entry:
            reading.items.append(answers.checked(_Reader(entry).question(block, category)))
    return reading


def _blocks(text: str) -> Iterator[tuple[int, _Text]]:
    """A blank line ends a question, unless its braces are still open."""
    held: list[_Text] = []
    first = 0
    for line, paragraph in _paragraphs(text):
        masked = _masked(paragraph)
        if held and "{" in masked.mask:
            break
        first = first if held else line
        is_open = (
            "}" not in masked.mask if held else masked.mask.rfind("{") > masked.mask.rfind("}")
        )
        held.append(masked)
        if not is_open:
            yield first, _Text("\n".join(t.raw for t in held), "\n".join(t.mask for t in held))
            held = []
    if held:
        raise Broken("unclosed-brace", place=Place(first))


def _paragraphs(text: str) -> Iterator[tuple[int, str]]:
    lines: list[str] = []
    first = 0
    for number, line in enumerate([*text.split("\n"), ""], 1):
        start = line.lstrip()[:10].upper()
        is_next = start.startswith("::") and lines and lines[-1].rstrip().endswith("}")
        if lines and (is_next or start in ("", "$CATEGORY:")):
            yield first, "\n".join(lines)
            lines = []
        if start == "$CATEGORY:":
            yield number, line
        elif start and not start.startswith("//"):
            first = first if lines else number
            lines.append(line)


def _formulas(raw: str) -> Iterator[re.Match[str]]:
    """Not what only looks like one, by reaching from a question into its answers."""
    for found in _MATH.finditer(raw):
        bare = _ESCAPE.sub("", found[0])
        if found["single"] and re.search(r"\s~", bare):
            continue
        if bare.count("{") == bare.count("}") and not re.search(r"\{\s*[=~#]", bare):
            yield found


def _masked(raw: str) -> _Text:
    mask = list(_ESCAPE.sub("..", raw))
    for found in _formulas(raw):
        mask[found.start() : found.end()] = "." * len(found[0])
    return _Text(raw, "".join(mask))


def _unescaped(escape: re.Match[str]) -> str:
    return "\n" if escape[1] == "n" else escape[1]


class _Reader:
    def __init__(self, entry: Entry) -> None:
        self._entry, self._syntax = entry, "moodle"

    def question(self, block: _Text, category: str) -> Question:
        title, block = "", block.strip()
        if block.mask.startswith("::") and "::" in block.mask[2:]:
            name, block = block[2:].partition("::")
            title = name.plain
        if "{" not in block.mask:
            if "}" in block.mask:
                raise Skip("several-braces")
            self._entry.warn("description")
            return Question("description", self._prose(block), [], title, category)
        before, rest = block.partition("{")
        inside, after = rest.partition("}")
        if "{" in rest.mask or "}" in before.mask + after.mask:
            raise Skip("several-braces")
        if syntax := _SYNTAX.match(before.raw):
            self._syntax = syntax[1]
        is_gap = bool(re.search(r"\w", after.raw))  # Not for a full stop after the braces.
        stem = _masked(before.raw + (_BLANK + after.raw if is_gap else ""))
        inside, general = inside.partition("####")
        pairs = self._pairs(inside.strip())
        kind, given = ("matching", []) if pairs else self._answers(inside.strip())
        remarks, keeps_order = {"always": self._prose(general)}, kind == "truth"
        kind = "single" if keeps_order else kind
        prompt = self._prose(stem)
        return Question(
            kind,
            prompt,
            given,
            title,
            category,
            remarks=remarks,
            keeps_order=keeps_order,
            parts=pairs,
        )

    def _pairs(self, inside: _Text) -> list[Question]:
        if "~" in inside.mask or "->" not in inside.mask or not inside.mask.startswith("="):
            return []
        listed = [text for _, text, _ in _parts(self._without_signs(inside))]
        if not all("->" in text.mask for text in listed):
            raise Skip("no-match")
        sides = [text.partition("->") for text in listed]
        return matched([(self._prose(stem), self._prose(answer)) for stem, answer in sides])

    def _answers(self, inside: _Text) -> tuple[str, list[Answer]]:
        if not inside.raw:
            return "essay", []
        if inside.mask.startswith("#"):
            return "numeric", [self._number(*part) for part in _parts(inside[1:].strip())]
        word, feedback = inside.partition("#")
        if (is_true := _TRUTH.get(word.raw.strip().upper())) is not None:
            if_wrong, if_right = map(self._prose, feedback.partition("#"))
            both = (if_right, if_wrong) if is_true else (if_wrong, if_right)
            return "truth", answers.true_or_false(is_true, *both)
        inside = self._without_signs(inside)
        parts = _parts(inside)
        if "~" in inside.mask:
            choices = [Answer(self._prose(t), share, self._prose(why)) for share, t, why in parts]
            shares = [choice.weight for choice in choices if choice.weight > 0]
            is_shared = len(shares) > 1 and max(shares) < 1
            if is_shared or all(inside.mask[at] != "=" for at in _starts(inside)):
                return "multiple", choices
            if shares.count(Fraction(1)) > 1:
                self._entry.warn("several-keys")
            return "single", choices
        texts = [_SYNTAX.sub("", text.plain, 1).strip() for _, text, _ in parts]
        return "text", [
            Answer(t, p[0], self._prose(p[2])) for t, p in zip(texts, parts, strict=True)
        ]

    def _without_signs(self, inside: _Text) -> _Text:
        """Masks an = or ~ that is likelier a sign, as in "K = 3", than the start of an answer."""
        lines = [line.strip() for line in inside.mask.split("\n") if line.strip()]
        if len(lines) > 1 and all(line[0] in "=~" for line in lines):
            marks = "=~"
        elif "~" in inside.mask and inside.mask.count("=") > 1:
            marks = "="
        else:
            return inside
        sign = re.compile(rf"(?<=\S )[{marks}](?= )|(?<=\S)[{marks}](?=\S)")
        starts = set(_starts(inside))
        signs = [found.start() for found in sign.finditer(inside.mask) if found.start() in starts]
        mask = sign.sub(".", inside.mask)
        if not signs or not re.search("=|~%", mask):
            return inside
        around = " ".join(inside.raw[max(0, signs[0] - 10) : signs[0] + 10].split())
        return inside if self._entry.takes("marks-as-answers", around) else _Text(inside.raw, mask)

    def _number(self, share: Fraction, text: _Text, feedback: _Text) -> Answer:
        low, is_range, high = text.plain.partition("..")
        if not is_range:
            value, _, margin = text.plain.partition(":")
            return answers.near(value or answers.ANY, margin, share, self._prose(feedback))
        ends = sorted(map(answers.number, (low, high)))
        interval = "[{}, {}]".format(*map(answers.plain, ends))
        return Answer(answers.plain(answers.middle(*ends)), share, self._prose(feedback), interval)

    def _prose(self, text: _Text) -> str:
        own = _SYNTAX.match(text.raw)
        return self._entry.prose(
            text[own.end() if own else 0 :].plain, own[1] if own else self._syntax
        )


def _starts(inside: _Text) -> list[int]:
    marks = [found.start() for found in re.finditer("[=~]", inside.mask)]
    if len(marks) > _MOST_MARKS:
        raise Skip("too-long")
    # Where answers have a line each, an = within a line's feedback is only an equals sign.
    is_by_line = re.search(r"\n[ \t]*[=~]", inside.mask)
    starts = [0]
    for at in filter(None, marks):
        so_far = inside.mask[starts[-1] : at]
        is_midline = so_far.rpartition("\n")[2].strip()
        if not (is_by_line and is_midline and "#" in so_far and inside.mask[at] == "="):
            starts.append(at)
    return starts


def _parts(inside: _Text) -> list[tuple[Fraction, _Text, _Text]]:
    """Each answer's weight, text and feedback."""
    parts = []
    for start, end in pairwise([*_starts(inside), len(inside.raw)]):
        mark, part = inside.mask[start : start + 1], inside[start:end]
        share, part = Fraction(mark != "~"), part[mark in ("=", "~") :]
        if given := _WEIGHT.match(part.raw):
            share, part = answers.weight(given[1]), part[given.end() :]
        parts.append((share, *part.partition("#")))
    return parts
