"""A bundled exercise as one file, for an instructor to make their own.

One in the long form gives its statement, its solution and the cases that suit `up_to`. Its
mistakes are settings of answer sets, which a single file does not have, so they stay behind.
"""

import ast
import re
from functools import cache

from eigengrade.chapters.chapter import ExerciseContent, LabContent, Problem
from eigengrade.chapters.library import PUBLIC_CHAPTERS, problems

from .code import rewritten
from .labs import lab_in
from .options import options_for


@cache
def copyable() -> dict[str, Problem]:
    """The labs, and the exercises for which `up_to` can say what is valid."""
    return {
        each.key: each
        for each in problems().values()
        if each.chapter in PUBLIC_CHAPTERS
        and (not isinstance(each, ExerciseContent) or _code(each, in_full=False))
    }


def as_one_file(content: Problem, language: str) -> str:
    """Under a name of its own, since the original stays in the course."""
    if isinstance(content, LabContent):
        return lab_in(content, language)
    assert isinstance(content, ExerciseContent)
    name = content.exercise.function
    statement = re.sub(rf"(?<=`){name}(?=[(`])", f"my_{name}", content.statement[language].strip())
    code = re.sub(rf"(?<![\w.]){name}(?=\()", f"my_{name}", _code(content, in_full=True) or "")
    return f'r"""# {content.title[language]}\n\n{statement}\n"""\n\n{code}'


def _code(content: ExerciseContent, *, in_full: bool) -> str | None:
    if content.one_file:
        statement = ast.parse(content.source).body[0]
        return "".join(content.source.splitlines(keepends=True)[statement.end_lineno :]).lstrip()
    options = options_for(content.exercise)
    return rewritten(content.source, options, in_full=in_full) if options else None
