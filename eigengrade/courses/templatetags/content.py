"""Shows a chapter's two-language text in the reader's language."""

from collections.abc import Callable, Iterable, Mapping

from django import template
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import mark_safe
from math_core import LatexError

from eigengrade.chapters import markup
from eigengrade.chapters.chapter import Problem
from eigengrade.chapters.limits import OverLimit
from eigengrade.chapters.markup import Text
from eigengrade.courses.models import Course, Enrollment
from eigengrade.courses.visibility import content_for, content_for_students
from eigengrade.web.language import reader_language

register = template.Library()


@register.filter
def local(text: Text | None) -> str:
    return text[reader_language()] if text else ""


@register.filter
def chapter_titles(reader: Enrollment) -> str:
    return local(content_for(reader).title)


@register.filter
def worded_title(content: Problem | None, course: Course) -> str:
    """For an exercise that did not come from `Course.exercises`."""
    return local(course.worded(content).title) if content else ""


@register.filter
def markdown(text: str) -> str:
    return _rendered(markup.render, text)


@register.filter
def inline_markdown(text: str) -> str:
    return _rendered(markup.render_inline, text)


@register.filter
def short_markdown(text: str) -> str:
    """One line is no block, so that the option "> 0.5" is not taken for a quotation."""
    return markdown(text) if "\n" in text.strip() or "$$" in text else inline_markdown(text)


@register.filter
def as_written(text: str) -> str:
    """A student's prose. Its line breaks are kept, and an indent does not make it code."""
    return markdown("  \n".join(line.strip() for line in text.splitlines()))


@register.filter
def looked_up_in(keys: Iterable[str], catalog: Mapping[str, object]) -> list[object]:
    return [catalog[key] for key in keys if key in catalog]


@register.inclusion_tag("courses/lesson_link.html", takes_context=True)
def lesson_link(
    context: template.Context, course: Course, misconception: str | None
) -> dict[str, str]:
    """To the section that clears it up, if students can read one."""
    if getattr(context.get("user"), "is_sitting", False):
        return {}
    if not (place := content_for_students(course).cleared_up_in.get(misconception or "")):
        return {}
    query, (lesson, section) = {"pitfall": str(misconception)}, place
    return {"address": reverse("lesson", args=[course.id, lesson], query=query, fragment=section)}


@register.inclusion_tag("courses/topic_link.html", takes_context=True)
def topic_link(context: template.Context, kind: str, key: str) -> dict[str, object]:
    """From an exercise, a lab or a quiz to its lesson."""
    course = context["course"]
    content = content_for_students(course)
    wanted = key if kind == "quiz" else content.topic_of(key)
    topic = next((topic for topic in content.topics if topic.key == wanted), None)
    is_open = topic and topic.lesson and not context["user"].is_sitting
    return {"course": course, "topic": topic if is_open else None}


def _rendered(render: Callable[[str], str], text: str) -> str:
    try:
        # This is sound: the renderer escapes raw HTML and refuses script links.
        return mark_safe(render(text))
    except (LatexError, OverLimit):
        # It was stored before a limit was set, or it pairs its dollars otherwise inline.
        return format_html('<span class="as-typed">{}</span>', text)
