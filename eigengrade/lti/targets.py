"""What a link in the LMS opens. It carries a kind and a key, such as "lesson:kmeans"."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from django.urls import reverse
from django.utils.translation import gettext as _
from pylti1p3.deep_link import DeepLink
from pylti1p3.deep_link_resource import DeepLinkResource
from pylti1p3.lineitem import LineItem

from eigengrade.courses.models import EXERCISE, LAB, Assignment, Course, Enrollment
from eigengrade.gradebook.activities import ACTIVITIES
from eigengrade.web.language import reader_language

from . import keys
from .claims import Launch
from .models import Platform


@dataclass(frozen=True)
class Target:
    key: str
    title: str
    assignment: Assignment | None = None


def offered(course: Course | None) -> dict[str, list[Target]]:
    """By heading."""
    whole = {_("The whole course"): [Target("course", course.title if course else "Eigengrade")]}
    if not course:
        return whole
    assignments = course.assignments.prefetch_related("items")
    lessons = [topic for topic in course.content.topics if topic.key in course.content.lessons]
    return whole | {
        _("Assignments"): [Target(key_of(each), each.title, each) for each in assignments],
        _("Lessons"): [Target(f"lesson:{t.key}", t.title[reader_language()]) for t in lessons],
        _("Exercises"): _problems(course, EXERCISE),
        _("Labs"): _problems(course, LAB),
    }


def _problems(course: Course, kind: str) -> list[Target]:
    titles = ACTIVITIES[kind].titles(course)
    return [Target(f"exercise:{key}", title) for key, title in titles.items()]


def key_of(assignment: Assignment) -> str:
    return f"assignment:{assignment.pk}"


def assignment_in(course: Course, target: str) -> Assignment | None:
    return next((each for each in course.assignments.all() if key_of(each) == target), None)


def address(me: Enrollment, target: str) -> str | None:
    """None if the course no longer has it. Each page decides for itself who may see it."""
    course = me.course
    match target.split(":"):
        case ["" | "course"]:
            return reverse("gradebook" if me.is_staff else "course", args=[course.pk])
        case ["lesson", key] if key in course.content.lessons:
            return reverse("lesson", args=[course.pk, key])
        case ["exercise", key] if key in course.problems:
            return reverse("workbench", args=[course.pk, key])
    if not (assignment := assignment_in(course, target)):
        return None
    if assignment.is_exam:
        return reverse("exam", args=[course.pk, assignment.pk])
    return f"{reverse('grades', args=[course.pk])}#assignment-{assignment.pk}"


def line_item(assignment: Assignment) -> LineItem:
    """A student is given one item of each pool."""
    points = {item.pool or item.pk: item.points for item in assignment.live_items}
    most = float(sum(points.values(), Decimal(0)) or 100)
    item = LineItem().set_label(assignment.title).set_score_maximum(most)
    return item.set_resource_id(key_of(assignment))


def signed_choice(platform: Platform, launch: Launch, chosen: list[Target], url: str) -> str:
    settings: Any = launch.choosing
    link = DeepLink(keys.registration_with(platform), launch.deployment, settings)
    message = link.get_message_jwt([_resource(target, url) for target in chosen])
    given = {name: value for name, value in message.items() if value is not None}
    return str(link.encode_jwt(given))  # type: ignore[no-untyped-call]


def _resource(target: Target, url: str) -> DeepLinkResource:
    resource = DeepLinkResource().set_url(url).set_title(target.title)
    resource.set_custom_params({"eigengrade": target.key})
    return resource.set_lineitem(line_item(target.assignment)) if target.assignment else resource
