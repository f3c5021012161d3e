"""What `verify` asks of a chapter's questions, beyond what loading them has checked."""

import re
from collections.abc import Iterator
from pathlib import Path

from grader.reports.messages import LANGUAGES

from .chapter import Chapter
from .files import Faults, describe_error
from .guessing import giveaways
from .marking import mark
from .questions import Posed
from .variants import Question, shown_number

_LEAST_VARIETY = 0.1  # Different variants, as a share of seeds.
# Options are shuffled, so one that points at the others has no meaning.
_POINTS_AT_OTHERS = re.compile(r"(all|none|both) of (the above|these)|以上皆|以上都|上述皆", re.I)


def check_chapter(chapter: Chapter) -> Iterator[str]:
    posed = {key: question.pose(0) for key, question in chapter.questions.items()}
    if not posed:
        return
    used = {key for q in chapter.questions.values() for key in q.template.misconceptions}
    for key in sorted(chapter.misconceptions.keys() - used):
        yield f"no wrong option uses the misconception {key}"
    for key, one in posed.items():
        if any(_POINTS_AT_OTHERS.search(t) for option in one.options for t in option.text.values()):
            yield f"{key} has an option that points at the others"
    for language in LANGUAGES:
        yield from giveaways([*posed.values()], language)


def check_generated(question: Question, seeds: int) -> Iterator[str]:
    """Stops at the first seed with a fault."""
    seen = set()
    for seed in range(seeds):
        try:
            faults = list(_faults(posed := question.pose(seed)))
            if posed != question.pose(seed):
                faults.append("the same seed gave another variant")
        except Exception as error:
            faults = [f"questions.py, {describe_error(error)}"]
        if faults:
            yield from (f"seed {seed}: {fault}" for fault in faults)
            return
        seen.add(str(posed))
    if len(seen) < _LEAST_VARIETY * seeds:
        yield f"only {len(seen)} different variants in {seeds} seeds"


def _faults(posed: Posed) -> Iterator[str]:
    prose = Faults()
    for text in filter(None, [posed.prompt, *(t for o in posed.options for t in (o.text, o.why))]):
        prose.check_prose(Path("quiz.toml"), "the variant", text)
    yield from prose
    for option in posed.options if posed.kind == "numeric" else ():
        typed = shown_number(option.value, posed.margin)
        if mark(posed, typed).chosen != [option]:
            yield f"{typed} is not taken for {option.key}; is the tolerance too small?"
