"""A lesson's HTML and its figures' data are the same for everyone, so each is made once."""

import gzip
import json
import re
import threading
from collections.abc import Callable, Set
from functools import cache, lru_cache

from django.template.loader import render_to_string
from django.utils.safestring import SafeString, mark_safe

from eigengrade.chapters.chapter import SUMMARY
from eigengrade.chapters.lesson_outputs import saved_outputs
from eigengrade.chapters.lessons import Lesson
from eigengrade.chapters.library import chapters
from grader.figures import Figure
from grader.labs.cells import data_address
from grader.reports.messages import LANGUAGES

from .summaries import without_topics

_LINK = re.compile(
    r'<a href="\.\./(?:\.\./(?P<folder>exercises|quizzes)/)?(?P<key>[\w-]+)/[^>]*>'
    r"(?P<words>.*?)</a>",
    re.DOTALL,
)
_MOST_BODIES = 1024
# A class opens a lesson all at once, and a figure may take seconds. None waits for another.
_drawing: dict[Callable[[], Figure], threading.Lock] = {}


@lru_cache(_MOST_BODIES)
def body(lesson: Lesson, language: str, summary: str, without: frozenset[str]) -> SafeString:
    """Call with that language active.

    `summary` is the key of its chapter's summary, and `without` the topics that one leaves out.
    """
    sections = lesson.sections[language]
    context = {
        "sections": without_topics(sections, without) if without else sections,
        "catalog": chapters()[lesson.chapter].misconceptions,
        "outputs": {
            key: {"printed": saved["printed"], "figures": map(data_address, saved["figures"])}
            for key, saved in saved_outputs(lesson).items()
        },
    }
    html = render_to_string("lessons/body.html", context)
    return mark_safe(html.replace(f'<a href="../{SUMMARY}/', f'<a href="../{summary}/'))


def without_links_to(
    html: SafeString, exercises: Set[str], quizzes: Set[str], lessons: Set[str]
) -> SafeString:
    """The words of such a link stay, since they are part of a sentence."""
    if not (exercises or quizzes or lessons):
        return html
    hidden = {"exercises": exercises, "quizzes": quizzes, None: lessons}
    return mark_safe(
        _LINK.sub(lambda a: a["words"] if a["key"] in hidden[a["folder"]] else a[0], html)
    )


def zipped_figure(build: Callable[[], Figure], language: str) -> bytes:
    with _drawing.setdefault(build, threading.Lock()):
        return _zipped(build)[language]


@cache
def _zipped(build: Callable[[], Figure]) -> dict[str, bytes]:
    figure = build()
    texts = {lang: json.dumps(figure.data(lang), separators=(",", ":")) for lang in LANGUAGES}
    return {language: gzip.compress(text.encode(), mtime=0) for language, text in texts.items()}
