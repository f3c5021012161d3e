from django.urls import URLPattern, include, path

from . import actions, api, results, selectors, snippets, views
from .notebooks import api as notebook_api
from .notebooks import views as notebooks
from .own import views as own


def _verdict_of(kind: str, find: results.Finder) -> list[URLPattern]:
    base = f"{kind}s/<uuid:id>/result/"
    return [
        path(base, results.result, {"find": find}, name=f"{kind}-result"),
        *(
            path(f"{base}<str:case>/{side}.svg", results.picture, {"find": find, "side": side})
            for side in ("output", "valid")
        ),
    ]


_workbench = [
    path("", views.workbench, name="workbench"),
    path("history/", views.history, name="history"),
    path("notebook/", notebooks.starter, name="starter-notebook"),
    path("destinations/", views.choices),
    path("draft/", actions.save_draft, name="draft"),
    path("upload/", actions.upload, name="upload"),
    path("run/", actions.run, name="run"),
    path("submit/", actions.submit, name="submit"),
]

_own = [
    path("", own.listing, name="own-exercises"),
    path("edit/", own.edit, name="edit-exercise"),
    path("proofs/<uuid:proof>/", own.proof, name="proof"),
    path("<uuid:version>/", own.version, name="exercise-version"),
    path("<uuid:version>/withdraw/", own.withdraw, name="withdraw-exercise"),
    path("<uuid:version>.py", own.download, name="download-exercise"),
]

_assignment = [
    path("notebook/", notebooks.upload, name="assignment-notebook"),
    path("starter.ipynb", notebooks.assignment_starter, name="assignment-starter"),
]

pages = [
    path("connect/", notebooks.connect, name="connect"),
    path("courses/<uuid:course>/assignments/<uuid:assignment>/", include(_assignment)),
    path("courses/<uuid:course>/lessons/<slug:slug>/run/", snippets.start),
    path("courses/<uuid:course>/snippets/<uuid:snippet>/", snippets.output, name="snippet"),
    path("courses/<uuid:course>/labs/", views.labs, name="labs"),
    path("courses/<uuid:course>/own-exercises/", include(_own)),
    path("courses/<uuid:course>/exercises/", views.chapter, name="exercises"),
    path("courses/<uuid:course>/exercises/<slug:slug>/", include(_workbench)),
    path("submissions/<uuid:id>/", views.submission, name="submission"),
    *_verdict_of("submission", selectors.evaluation_or_404),
    *_verdict_of("run", selectors.run_or_404),
]

_course_routes = [
    path("exercises/", api.Exercises.as_view()),
    path("exercises/<slug:slug>/submissions/", api.Submissions.as_view()),
    path("exercises/<slug:slug>/notebook/", notebook_api.Starter.as_view()),
    path("labs/", api.Labs.as_view()),
    path("labs/<slug:slug>/submissions/", api.Submissions.as_view()),
    path("labs/<slug:slug>/notebook/", notebook_api.Starter.as_view()),
    path("assignments/<uuid:assignment>/notebook/", notebook_api.AssignmentStarter.as_view()),
    path("assignments/<uuid:assignment>/submissions/", notebook_api.AssignmentUpload.as_view()),
    path("notebook/", notebook_api.Cells.as_view()),
    path("notebook/connections/", notebook_api.Connections.as_view()),
    path("notebook/results/<uuid:id>/", notebook_api.CellResult.as_view()),
]

routes = [
    path("courses/<uuid:course>/", include(_course_routes)),
    path("submissions/<uuid:id>/", api.Submission.as_view()),
]
