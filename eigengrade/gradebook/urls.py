from django.urls import URLPattern, URLResolver, include, path

from . import api, staff_api
from .views import (
    assignments,
    copies,
    grades,
    hand_marks,
    insight,
    marking,
    regrades,
    rubrics,
    table,
)

_assignment = [
    path("", assignments.edit, name="edit-assignment"),
    path("delete/", assignments.delete, name="delete-assignment"),
    path("extensions/", assignments.extensions, name="extensions"),
    path("extensions/<uuid:person>/remove/", assignments.remove_extension, name="remove-extension"),
]

_marking = [
    path("", marking.overview, name="marking"),
    path("<int:item>/options/", marking.options, name="marking-options"),
    path("<int:item>/questions/<slug:question>/", rubrics.rubric, name="rubric"),
    path("<int:item>/questions/<slug:question>/start/", marking.start, name="start-marking"),
    path("rubrics/<uuid:rubric>/lines/new/", rubrics.edit_line, name="edit-line"),
    path("rubrics/<uuid:rubric>/lines/<int:line>/", rubrics.edit_line, name="edit-line"),
    path("answers/<uuid:mark>/", marking.mark, name="mark-answer"),
]

_course: list[URLPattern | URLResolver] = [
    path("assignments/", assignments.assignments, name="assignments"),
    path("assignments/new/", assignments.edit, name="edit-assignment"),
    path("assignments/<uuid:assignment>/", include(_assignment)),
    path("assignments/preview/<slug:kind>/<slug:key>/", assignments.preview, name="preview-item"),
    path("categories/new/", assignments.edit_category, name="edit-category"),
    path("categories/<uuid:category>/", assignments.edit_category, name="edit-category"),
    path("categories/<uuid:category>/delete/", assignments.delete_category, name="delete-category"),
    path("gradebook/", table.table, name="gradebook"),
    path("gradebook.csv", table.download, {"suffix": "csv"}, name="gradebook-csv"),
    path("gradebook.xlsx", table.download, {"suffix": "xlsx"}, name="gradebook-xlsx"),
    path("grades/", grades.my_grades, name="grades"),
    path("grades/<uuid:person>/", grades.grades, name="grades"),
    path("grades/<uuid:person>/<int:item>/", grades.cell, name="cell"),
    path(
        "grades/<uuid:person>/<int:item>/restore/", grades.remove_override, name="remove-override"
    ),
    path("grades/<uuid:person>/<int:item>/count/", grades.count, name="count-submission"),
    path("grades/<uuid:person>/<int:item>/marks/", hand_marks.marks, name="marks"),
    path("marking/", include(_marking)),
    path("insight/", insight.class_insight, name="insight"),
    path("insight.csv", insight.download, {"suffix": "csv"}, name="insight-csv"),
    path("insight.xlsx", insight.download, {"suffix": "xlsx"}, name="insight-xlsx"),
    path("copies/", copies.listing, name="copies"),
    path("copies/<slug:slug>/", copies.pairs, name="copies"),
    path("copies/<slug:slug>/<uuid:a>/<uuid:b>/", copies.side_by_side, name="side-by-side"),
    path("insight/<slug:slug>/<slug:behavior>/", insight.own_mistake, name="own-mistake"),
    path("regrades/", regrades.listing, name="regrades"),
    path("regrades/<uuid:regrade>/", regrades.regrade, name="regrade"),
]

pages = [
    path("marks/<uuid:mark>/", hand_marks.mark, name="mark"),
    path("courses/<uuid:course>/", include(_course)),
]

_assignment_routes = [
    path("", staff_api.Assignments.as_view()),
    path("all/", staff_api.AllAssignments.as_view()),
    path("<uuid:assignment>/", staff_api.OneAssignment.as_view()),
    path("<uuid:assignment>/extensions/", staff_api.Extensions.as_view()),
    path("<uuid:assignment>/extensions/<uuid:person>/", staff_api.OneExtension.as_view()),
    path(
        "<uuid:assignment>/grades/<uuid:person>/<slug:kind>/<slug:key>/", staff_api.Grade.as_view()
    ),
]

routes = [
    path("courses/<uuid:course>/assignments/", include(_assignment_routes)),
    path("courses/<uuid:course>/grades/", api.Grades.as_view()),
    path("courses/<uuid:course>/gradebook/", api.Gradebook.as_view()),
    path("courses/<uuid:course>/gradebook.csv", api.GradebookCSV.as_view()),
    path("courses/<uuid:course>/gradebook.xlsx", api.GradebookXLSX.as_view()),
]
