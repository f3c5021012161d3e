"""Lays out the parts of a question: within its text where they fit, and otherwise below it."""

import re
from html import unescape
from typing import Any

from django import template
from django.template.loader import render_to_string
from django.utils.html import format_html
from django.utils.safestring import mark_safe

from eigengrade.chapters.questions import BLANK
from eigengrade.courses.templatetags.content import markdown, short_markdown
from quizzes.display import Json

register = template.Library()

_LONGEST_IN_A_MENU = 60
# A blank within a formula or a tag is passed over.
_BLANK_IN_TEXT = re.compile(rf"<math\b.*?</math>|<[^>]*>|{BLANK.pattern}", re.S)


@register.simple_tag
def laid_out(question: Json) -> dict[str, Any]:
    """Its `prompt` as HTML, and the parts to list `below`."""
    below = {str(n): _part(part, n) for n, part in enumerate(question["parts"], 1)}

    def blank(found: re.Match[str]) -> str:
        if not (part := below.get(found[1])):
            return found[0]
        if question["feedback"] or part["is_rich"]:
            return format_html('<span class="blank">({})</span>', found[1])
        return render_to_string("quizzes/part_input.html", {"part": below.pop(found[1])}).strip()

    html = markdown(question["prompt"])
    if question["kind"] == "blanks":
        html = mark_safe(_BLANK_IN_TEXT.sub(blank, html))
    return {"prompt": html, "below": below.values()}


def _part(part: Json, number: int) -> Json:
    """A menu shows only a short line of plain text, so other choices get radio buttons."""
    shown = [short_markdown(option["text"]) for option in part["options"]]
    menu = [(o["id"], unescape(html)) for o, html in zip(part["options"], shown, strict=True)]
    is_rich = any("<" in html or len(html) > _LONGEST_IN_A_MENU for html in shown)
    return part | {"number": number, "menu": menu, "is_rich": is_rich}
