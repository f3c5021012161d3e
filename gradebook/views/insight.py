from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.utils import timezone
from django.views.decorators.http import require_safe

from courses.access import for_staff
from courses.models import Enrollment
from courses.selectors import sections_of
from gradebook.insight import insight


@for_staff
@require_safe
def class_insight(request: HttpRequest, me: Enrollment) -> HttpResponse:
    sections, asked = sections_of(me.course), request.GET.get("section", "")
    found = insight(me.course, asked if asked in sections else "", timezone.now())
    context = {"tab": "insight", "sections": sections, **found}
    return TemplateResponse(request, "gradebook/insight.html", context)
