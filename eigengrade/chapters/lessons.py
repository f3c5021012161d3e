"""A lesson, as sections of blocks. The format is described in docs/lessons.md."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from grader.figures import Figure

_HEADING = re.compile(r"## (.+?) \{#([a-z0-9-]+)( \.extension)?\}\s*")
_DIRECTIVE = re.compile(r"::: (\w+) *(.*?)\s*")
_OPTION = re.compile(r"- \[([ x])\] (.+?) :: (.+)")
_CONTAINERS = ("fold", "run", "check", "figure")
_QUESTIONS = ("check", "figure")
_CODE = re.compile(r"(?s)\s*```python\n(.*)\n```\s*")


class Malformed(ValueError):
    pass


class Option(NamedTuple):
    is_right: bool
    text: str
    why: str


@dataclass
class Block:
    kind: str  # prose, fold, run, check, figure or pitfalls
    name: str = ""  # A fold's title, the key of a figure or a run, or the keys of misconceptions.
    text: str = ""
    options: list[Option] = field(default_factory=list)

    @property
    def code(self) -> str:
        """Of a run."""
        return found[1] if (found := _CODE.fullmatch(self.text)) else ""

    @property
    def shape(self) -> tuple[object, ...]:
        """What its translation must keep."""
        return self.kind, self.kind == "fold" or self.name, [o.is_right for o in self.options]


@dataclass
class Section:
    key: str
    title: str
    is_extension: bool = False
    blocks: list[Block] = field(default_factory=list)

    @property
    def prose(self) -> str:
        """All of its Markdown."""
        parts = [self.title]
        for block in self.blocks:
            parts += [block.name * (block.kind == "fold"), block.text]
            parts += [text for option in block.options for text in option[1:]]
        return "\n\n".join(parts)

    def named(self, kind: str) -> list[str]:
        return [key for block in self.blocks if block.kind == kind for key in block.name.split()]


@dataclass(frozen=True, eq=False)
class Lesson:
    sections: Mapping[str, list[Section]]  # By language.
    figures: Mapping[str, Callable[[], Figure]]
    folder: Path
    chapter: str = ""

    @property
    def outline(self) -> list[Section]:
        """For keys and links, which both languages share."""
        return self.sections["en"]

    @property
    def runs(self) -> dict[str, str]:
        """The code of each block that can be run, by its key."""
        blocks = (block for section in self.outline for block in section.blocks)
        return {block.name: block.code for block in blocks if block.kind == "run"}


def parse(source: str) -> list[Section]:
    """What comes before the first heading is a section with the key `top`."""
    sections, lines = [Section("top", "")], enumerate(source.splitlines(), 1)
    is_fenced = False
    for number, line in lines:
        blocks = sections[-1].blocks
        is_fenced ^= line.startswith("```")
        if not is_fenced and (heading := _HEADING.fullmatch(line)):
            sections.append(Section(heading[2], heading[1], bool(heading[3])))
        elif not is_fenced and (directive := _DIRECTIVE.fullmatch(line)):
            blocks.append(_block(number, directive[1], directive[2], lines))
        elif not is_fenced and line.startswith(("# ", "## ", ":::")):
            raise Malformed(f"line {number}: write `## Title {{#key}}`, or `::: kind`")
        elif blocks and blocks[-1].kind == "prose":
            blocks[-1].text += f"\n{line}"
        elif line.strip():
            blocks.append(Block("prose", text=line))
    return sections


def _block(number: int, kind: str, name: str, lines: Iterator[tuple[int, str]]) -> Block:
    block = Block(kind, name)
    if kind == "pitfalls":
        return block
    if kind not in _CONTAINERS:
        raise Malformed(f"line {number}: there is no block named {kind}")
    for _, line in lines:
        if line.strip() == ":::":
            break
        if line.startswith(":::"):
            raise Malformed(f"line {number}: close the {kind} with ::: before another block")
        if kind in _QUESTIONS and (option := _OPTION.fullmatch(line)):
            block.options.append(Option(option[1] == "x", option[2], option[3]))
        elif block.options and line.strip():
            raise Malformed(f"line {number}: write each option as `- [ ] text :: why`, on one line")
        else:
            block.text += f"{line}\n"
    else:
        raise Malformed(f"line {number}: the {kind} is never closed with :::")
    if kind == "run" and not (name and block.code):
        raise Malformed(f"line {number}: a run needs a key, and one fenced block of Python")
    if kind in _QUESTIONS and (
        len(block.options) < 2 or sum(o.is_right for o in block.options) != 1
    ):
        raise Malformed(f"line {number}: the {kind} needs options, and exactly one marked [x]")
    return block
