from django.contrib.auth.decorators import login_not_required
from django.db import DatabaseError
from django.http import HttpRequest, JsonResponse

from courses.models import Chapter


@login_not_required
def healthz(request: HttpRequest) -> JsonResponse:
    """Ready once the database answers and has content. `serve` has proved the sandbox by then."""
    try:
        ready = Chapter.objects.exists()
    except DatabaseError:
        ready = False
    return JsonResponse({"ready": ready}, status=200 if ready else 503)
