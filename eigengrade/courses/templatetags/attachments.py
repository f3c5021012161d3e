from typing import Any

from django import template

from eigengrade.courses.models import Attachment
from eigengrade.formats import notebooks
from grader.intake import SETUP_BEGINS

register = template.Library()


@register.inclusion_tag("courses/file.html")
def show_file(file: Attachment) -> dict[str, Any]:
    is_notebook = file.media_type == notebooks.MEDIA_TYPE
    blocks = notebooks.blocks_of(bytes(file.data)) if is_notebook else []
    return {
        "file": file,
        "blocks": [b for b in blocks[: notebooks.MOST_BLOCKS] if SETUP_BEGINS not in b.text],
        "is_cut": len(blocks) > notebooks.MOST_BLOCKS,
    }
