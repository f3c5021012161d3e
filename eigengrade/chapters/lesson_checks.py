"""What `verify` asks of a chapter's lessons. It is too slow to ask at every start."""

import re
from collections.abc import Iterator
from pathlib import Path

from grader.reports.messages import LANGUAGES

from . import markup
from .chapter import Chapter, LabContent
from .files import Faults, describe_error
from .lesson_outputs import check_outputs
from .lessons import Lesson

_LESSON = re.compile(r"(?:\.\./([\w-]+)/)?(?:#([\w-]+))?")


def check_lessons(chapter: Chapter) -> Iterator[str]:
    for key, lesson in chapter.lessons.items():
        yield from check_lesson(chapter, key, lesson)
    for key in sorted(chapter.misconceptions.keys() - chapter.cleared_up_in.keys()):
        yield f"no lesson has {key} among its pitfalls"
    yield from chapter.vocabulary.strays()
    yield from _dead_ends(chapter) if chapter.has_a_card_for_each_mistake else ()


def _dead_ends(chapter: Chapter) -> Iterator[str]:
    """A mistake that the grader names must lead to a passage and a card."""
    with_cards = {key for note in chapter.notes.values() for key in note.misconceptions}
    for problem in chapter.problems.values():
        steps = problem.steps.values() if isinstance(problem, LabContent) else ()
        rubric = {key for step in steps if step.is_by_hand for key in step.mistakes}
        for key, mistake in problem.mistakes.items():
            if key not in rubric and mistake.misconception not in with_cards:
                yield f"the mistake {problem.key}/{key} links to no misconception that has a card"


def check_lesson(chapter: Chapter, key: str, lesson: Lesson) -> Iterator[str]:
    faults, path = Faults(), Path(key)
    for sections in zip(*(lesson.sections[language] for language in LANGUAGES), strict=True):
        prose = {language: s.prose for language, s in zip(LANGUAGES, sections, strict=True)}
        faults.check_prose(path, f"#{sections[0].key}", prose)
        for text in prose.values():
            for link in (a for a in markup.links(text) if not _resolves(a, chapter, key)):
                faults.add(path, f"the link {link} leads nowhere")
            for stray in markup.unrendered(text):
                faults.add(path, f"a formula or emphasis is not closed near {stray!r}")
    for name, build in lesson.figures.items():
        try:
            build().data(LANGUAGES[0])
        except Exception as error:
            faults.add(path / "figures.py", f"{name}, {describe_error(error)}")
    for fault in check_outputs(lesson):
        faults.add(path, fault)
    yield from faults


def _resolves(link: str, chapter: Chapter, here: str) -> bool:
    if found := _LESSON.fullmatch(link):
        lesson = chapter.lessons.get(found[1] or here)
        return bool(lesson and (found[2] or "top") in (section.key for section in lesson.outline))
    exercises = {f"../../exercises/{key}/" for key in chapter.problems}
    quizzes = {f"../../quizzes/{topic.key}/" for topic in chapter.topics if topic.questions}
    return link.startswith("https://") or link in exercises | quizzes
