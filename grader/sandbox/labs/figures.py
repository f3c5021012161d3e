"""Takes the figures that a cell drew, as a notebook does, and saves them within fixed sizes."""

import base64
import importlib
import io
import warnings
from typing import Any

MOST_FIGURES, MOST_FOR_A_STEP = 12, 3
MOST_KB, MOST_PIXELS = 300, 1200

# Text stays text, so that the browser draws the Chinese, and the same figure gives the same bytes.
_SVG = {"svg.fonttype": "none", "svg.hashsalt": "eigengrade", "svg.image_inline": True}
_MOST_SHAPES = 2500  # Beyond this, an SVG would be too large, and slow to find that out.


def take_open() -> list[Any]:
    pyplot = importlib.import_module("matplotlib.pyplot")
    figures = [pyplot.figure(number) for number in pyplot.get_fignums()]
    pyplot.close("all")
    return figures


def figure_in(thing: Any) -> Any:
    """The figure that a variable is, or is a part of."""
    figure = getattr(thing, "figure", None)
    return (
        figure if isinstance(figure, importlib.import_module("matplotlib.figure").Figure) else None
    )


def is_blank(figure: Any) -> bool:
    return not (figure.images or any(axes.has_data() or axes.texts for axes in figure.axes))


def saved(figure: Any) -> dict[str, str] | None:
    """As SVG or, if that is too large, as PNG. None if even a coarse one is."""
    dots = min(100, MOST_PIXELS / max(figure.get_size_inches()))
    parts = (part for axes in figure.axes for part in axes.collections)
    shapes = sum(max(len(part.get_offsets()), len(part.get_paths())) for part in parts)
    tries = [("svg", dots)] * (shapes <= _MOST_SHAPES) + [("png", dots), ("png", dots / 3)]
    settings = importlib.import_module("matplotlib").rc_context(_SVG)
    with settings, warnings.catch_warnings(action="ignore"):  # Of glyphs that our font lacks.
        for kind, dpi in tries:
            file, metadata = io.BytesIO(), {"Date": None} if kind == "svg" else None
            figure.savefig(file, format=kind, dpi=dpi, bbox_inches="tight", metadata=metadata)
            if file.tell() <= MOST_KB * 1024:
                return {"format": kind, "data": base64.b64encode(file.getvalue()).decode()}
    return None
