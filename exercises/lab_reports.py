"""A lab's figures. A submission keeps them as attachments, so an unchanged one costs nothing."""

import base64
from typing import Any

from eigengrade.courses.models import Attachment, Enrollment
from eigengrade.courses.services.attachments import attach
from grader.labs.cells import MEDIA_TYPES, data_address
from grader.labs.grading import points_of
from grader.reports.report import Json, Report
from grader.sandbox.labs.description import BY_HAND


def as_stored(student: Enrollment, report: Report) -> dict[str, Any]:
    """The fields of its evaluation."""

    def kept(figure: Json) -> Json:
        kind, data = figure["format"], base64.b64decode(figure["data"])
        return {"attachment": str(attach(student, f"figure.{kind}", MEDIA_TYPES[kind], data).pk)}

    steps = [step | {"figures": [*map(kept, step["figures"])]} for step in report["steps"]]
    earned, possible = points_of(steps)
    return {
        "report": {**report, "steps": steps},
        "cases_passed": earned,
        "cases_total": possible,
        "by_hand": [(s["key"], s["points"], s["digest"]) for s in steps if s["kind"] in BY_HAND],
    }


def with_figures(steps: list[Json]) -> list[Json]:
    """Each as a data: address."""
    ids = [figure["attachment"] for s in steps for figure in s["figures"] if "data" not in figure]
    kept = {str(file.pk): file.data_address for file in Attachment.objects.filter(pk__in=ids)}

    def address(figure: Json) -> str:
        return data_address(figure) if "data" in figure else kept[figure["attachment"]]

    return [step | {"figures": [*map(address, step["figures"])]} for step in steps]
