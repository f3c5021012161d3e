"""Shows a chapter's two-language text in the reader's language."""

from django import template
from django.utils.safestring import SafeString, mark_safe

from accounts.language import reader_language
from coursepack import markup
from coursepack.markup import Text

register = template.Library()


@register.filter
def local(text: Text | None) -> str:
    return text[reader_language()] if text else ""


# Marking these safe is sound: the renderer escapes raw HTML and refuses script links.
@register.filter
def markdown(text: str) -> SafeString:
    return mark_safe(markup.render(text))


@register.filter
def inline_markdown(text: str) -> SafeString:
    return mark_safe(markup.render_inline(text))
