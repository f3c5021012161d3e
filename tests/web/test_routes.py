"""Every route has a stated rule for each kind of visitor, and keeps to it."""

import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction
from django.test import Client
from django.urls import URLResolver, get_resolver
from django.utils import timezone

from eigengrade.accounts.models import AuditEntry, User
from eigengrade.accounts.services import password_link
from eigengrade.chapters.scaffolding import template
from eigengrade.courses.models import Course, Enrollment, Extension, Role
from eigengrade.courses.services.joining import activation_path
from eigengrade.dashboard.term import monday_of
from eigengrade.imports.models import CardImport
from eigengrade.lti.models import Platform
from eigengrade.marking.models import HandMark
from exercises import regrades, tasks
from exercises.models import Exercise, Run
from tests.support.sources import UNCENTERED

from .conftest import Person, lose_wakes

# The objects in each address are the student's, or their course's. Staff of another course are
# the "outsider". The site's administrator and someone dropped from the staff are tried as well.
ADMINISTRATOR = {"administrator"}
INSTRUCTOR = {"instructor"}
STAFF = INSTRUCTOR | {"assistant"}
OWNER = {"student"}
MEMBERS = STAFF | OWNER | {"classmate"}
SIGNED_IN = MEMBERS | ADMINISTRATOR | {"outsider", "dropped"}
ANYONE = SIGNED_IN | {"anonymous"}

SITE = {
    "healthz language/ login/ join/ join/<code>/ activate/<enrollment>/<proof>/": ANYONE,
    "password/forgot/ password/<uidb64>/<token>/ api/v1/schema/": ANYONE,
    "/ courses/ account/ account/profile/ account/password/ api/v1/me/ api/v1/courses/": SIGNED_IN,
    "logout/ connect/": SIGNED_IN,
    "attachments/<attachment>/ attachments/<attachment>/file/ marks/<mark>/": OWNER | STAFF,
    "account/tokens/<token>/revoke/": OWNER,
    "courses/new/": ADMINISTRATOR | INSTRUCTOR | {"outsider", "dropped"},  # Who may create courses.
    "site/accounts/ site/accounts/new/ site/accounts/<user>/": ADMINISTRATOR,
    "site/accounts/<user>/link/ site/status/": ADMINISTRATOR,
    "site/lms/ site/lms/invite/ site/lms/new/ site/lms/<platform>/": ADMINISTRATOR,
    "lti/jwks/ lti/login/ lti/launch/ lti/welcome/ lti/choose/": ANYONE,
    "lti/enter/<ticket>/ lti/register/<ticket>/": set(),  # Only a GET with a ticket. See tests/lti.
    "lti/tie/": SIGNED_IN,
    "files/<name>": MEMBERS,
    "metrics": set(),  # It has a token of its own.
    # These five are not there without a provider. tests/sso tries them with one.
    "login/school/ login/school/done/ account/school/link/ account/school/unlink/": set(),
    "site/accounts/<user>/unlink/": set(),
    "submissions/<id>/ submissions/<id>/result/ api/v1/submissions/<id>/": OWNER | STAFF,
    "submissions/<id>/result/<case>/output.svg": OWNER | STAFF,
    "submissions/<id>/result/<case>/valid.svg": OWNER | STAFF,
    "runs/<id>/result/ runs/<id>/result/<case>/output.svg": OWNER,
    "runs/<id>/result/<case>/valid.svg": OWNER,
    "attempts/<id>/ api/v1/attempts/<id>/ answers/<answer>/": OWNER | STAFF,
    "attempts/<id>/finish/ attempts/<id>/answers/<question>/": OWNER,
    "attempts/<id>/answers/<question>/variant/": OWNER,
    "cards/<id>/ api/v1/cards/<id>/ api/v1/cards/<id>/reviews/ api/v1/cards/<id>/undo/": OWNER,
    "api/v1/attempts/<id>/finish/ api/v1/attempts/<id>/answers/<question>/": OWNER,
}
COURSE = {
    "/ grades/ exercises/ exercises/<slug>/ exercises/<slug>/history/": MEMBERS,
    "exercises/<slug>/destinations/ exercises/<slug>/draft/ exercises/<slug>/upload/": MEMBERS,
    "exercises/<slug>/run/ exercises/<slug>/submit/": MEMBERS,
    "labs/ exercises/<slug>/notebook/ hand-ins/<slug>/": MEMBERS,
    "assignments/<assignment>/notebook/ assignments/<assignment>/starter.ipynb": MEMBERS,
    "hand-ins/new/ hand-ins/<slug>/edit/ marking/<item>/options/": INSTRUCTOR,
    "marking/ marking/answers/<mark>/ marking/<item>/questions/<question>/": STAFF,
    "marking/<item>/questions/<question>/start/ marking/rubrics/<rubric>/lines/new/": STAFF,
    "marking/rubrics/<rubric>/lines/<line>/": STAFF,
    "grades/<person>/<item>/marks/": OWNER | STAFF,
    "quizzes/ quizzes/<slug>/ glossary/ next/ messages/ lessons/<slug>/run/": MEMBERS,
    "snippets/<snippet>/": OWNER,
    "exams/<assignment>/ exams/<assignment>/finish/ exams/<assignment>/clock/": MEMBERS,
    "term/ exams/<assignment>/live/ insight.csv insight.xlsx": STAFF,
    "term/plan/ term/weeks/<monday>/ exams/<assignment>/sections/": INSTRUCTOR,
    "assignments/preview/<kind>/<key>/": INSTRUCTOR,
    "copies/ copies/<slug>/ copies/<slug>/<a>/<b>/": STAFF,
    "outreach/ outreach/<outreach>/ outreach/new/<about>/<key>/": STAFF,
    "messages/<person>/<kind>/<key>/": OWNER | STAFF,
    "lessons/ lessons/<slug>/ lessons/<slug>/read/ lessons/<slug>/figures/<key>.json": MEMBERS,
    "cards/ cards/review/ cards/preferences/ cards/browse/ cards/mine/new/": MEMBERS,
    "cards/mine/<note>/ cards/import/<upload>/ cards/import/earlier/<source>/": OWNER,
    "exports/<export>/": OWNER,
    "cards/import/ cards.apkg my-work.zip": MEMBERS,
    "bank/import/ bank/import/<upload>/ bank/export/ submissions.zip": INSTRUCTOR,
    "deck/import/ deck/import/<upload>/ gradebook/return/ gradebook/return/<upload>/": INSTRUCTOR,
    "deck/": STAFF,
    "deck/topics/ deck/new/ deck/<note>/ deck/import/earlier/<source>/": INSTRUCTOR,
    "bank/ bank/quizzes/<quiz>/ bank/quizzes/<quiz>/analysis/ bank/questions/<question>/": STAFF,
    "bank/new-quiz/ bank/new-question/<kind>/ bank/quizzes/<quiz>/edit/": INSTRUCTOR,
    "bank/quizzes/<quiz>/pools/new/ bank/quizzes/<quiz>/pools/<pool>/": INSTRUCTOR,
    "bank/questions/<question>/edit/ bank/questions/<question>/correct/": INSTRUCTOR,
    "gradebook/ gradebook.csv gradebook.xlsx insight/ people/ assignments/ as/<person>/": STAFF,
    "grades/<person>/ grades/<person>/<item>/ grades/<person>/<item>/restore/": STAFF,
    "grades/<person>/<item>/count/": STAFF,
    "log/<entry>/undo/": INSTRUCTOR,  # And an assistant, if it is their own.
    "assignments/<assignment>/extensions/": STAFF,
    "assignments/<assignment>/extensions/<person>/remove/": STAFF,
    "lms/ lms/roster/": INSTRUCTOR,
    "settings/chapters/ wording/<slug>/": INSTRUCTOR,
    "own-exercises/ own-exercises/edit/ own-exercises/proofs/<proof>/": INSTRUCTOR,
    "own-exercises/<version>/ own-exercises/<version>/withdraw/": INSTRUCTOR,
    "own-exercises/<version>.py": INSTRUCTOR,
    "settings/ log/ copy/ regrades/ regrades/<regrade>/": INSTRUCTOR,
    "insight/<slug>/<behavior>/": INSTRUCTOR,
    "people/new/ people/<person>/ people/<person>/drop/ people/<person>/restore/": INSTRUCTOR,
    "people/requests/ people/<person>/merge/": INSTRUCTOR,
    "people/joining/ people/links/ people/import/ people/import/<upload>/": INSTRUCTOR,
    "assignments/new/ assignments/<assignment>/ assignments/<assignment>/delete/": INSTRUCTOR,
    "categories/new/ categories/<category>/ categories/<category>/delete/": INSTRUCTOR,
}
COURSE_API = {
    "exercises/ exercises/<slug>/submissions/ assignments/ grades/": MEMBERS,
    "quizzes/ quizzes/<slug>/attempts/ cards/ cards/due/ lessons/ search/": MEMBERS,
    "labs/ labs/<slug>/submissions/ labs/<slug>/notebook/ exercises/<slug>/notebook/": MEMBERS,
    "assignments/<assignment>/notebook/ assignments/<assignment>/submissions/ notebook/": MEMBERS,
    "notebook/results/<id>/": OWNER,
    "notebook/connections/": ANYONE,
    "gradebook/ gradebook.csv gradebook.xlsx": STAFF,
    "exams/<assignment>/ exams/<assignment>/finish/": MEMBERS,
    "assignments/all/ assignments/<assignment>/ assignments/<assignment>/extensions/": STAFF,
    "assignments/<assignment>/extensions/<person>/": STAFF,
    "assignments/<assignment>/grades/<person>/<kind>/<key>/": STAFF,
}
RULES = {
    prefix + route.lstrip("/"): allowed
    for prefix, rules in [
        ("", SITE),
        ("courses/<course>/", COURSE),
        ("api/v1/courses/<course>/", COURSE_API),
    ]
    for routes, allowed in rules.items()
    for route in routes.split()
}
TITLE = {"en": "Report", "zh-hant": "報告"}


def plain(route):
    return re.sub(r"<\w+:", "<", route)


def routes(patterns, prefix=""):
    for pattern in patterns:
        route = prefix + plain(str(pattern.pattern))
        is_group = isinstance(pattern, URLResolver)
        yield from routes(pattern.url_patterns, route) if is_group else [route]


@pytest.fixture
def cast(mei, jun, assistant, instructor, outsider, new_course):
    dropped = Person("dropped", mei.course, Role.INSTRUCTOR)
    Enrollment.objects.filter(user=dropped.user).update(is_dropped=True)
    administrator = Person("administrator", new_course("Other"))
    User.objects.filter(pk=administrator.user.pk).update(is_superuser=True)
    others = (assistant, instructor, outsider, dropped, administrator)
    return {"student": mei, "classmate": jun} | {p.user.username: p for p in others}


@pytest.fixture
def address(mei, instructor, course, assign, exam, monkeypatch):
    # A task that ran inside the transaction below would take its connection for a stale one.
    monkeypatch.setattr(tasks, "draw_ahead", lambda exercise, seed: None)
    lose_wakes(monkeypatch, "explanations")
    attempt = mei.start("kmeans")
    assignment = assign()
    report = mei.submit(UNCENTERED, to=assignment)
    mei.press("run", code=UNCENTERED)
    Extension.objects.create(assignment=assignment, enrollment=mei.enrollment)
    Course.objects.filter(pk=course.pk).update(join_code="ABC")
    enrollment = course.enrollments.create(name="Not here yet")
    uidb64, reset = password_link(instructor.user, mei.user).split("/")[2:4]
    usual = {
        "course": course.id,
        "slug": "kmeans",  # An exercise, a quiz and a lesson.
        "key": "lloyd-steps",
        "behavior": course.own_mistakes.create(
            exercise_id="unsupervised/kmeans", behavior="abc", title="Named"
        ).behavior,
        "kind": "single",
        "quiz": exam.key,
        "pool": exam.pools.first().pk,
        "question": exam.pools.first().questions[0],
        "answer": attempt.id_of(0),
        "id": report["id"],
        "case": report["shown"][0]["key"],
        "person": mei.enrollment.public_id,
        "assignment": assignment.id,
        "item": assignment.items.get().pk,
        "category": assignment.category_id,
        "regrade": regrades.start(instructor.enrollment, Exercise.objects.get(key="pca")).id,
        "export": mei.enrollment.exports.create(kind="private-cards").id,
        "user": mei.user.pk,
        "token": mei.user.tokens.get().pk,
        "entry": AuditEntry.objects.filter(course=course.id).first().pk,
        "code": "ABC",
        "name": course.media.create(name="a.png", data=b"image").name,
        "upload": instructor.enrollment.uploads.create(encoding="utf-8", data=b"a,b").id,
        "enrollment": enrollment.public_id,
        "proof": activation_path(enrollment).split("/")[3],
    }
    for author, path in ((mei, "cards/mine/new/"), (instructor, "deck/new/")):
        author.send(path, front="Front", back="Back")
    own_upload = mei.enrollment.uploads.create(encoding="utf-8", data=b"a,b").id
    usual["note"] = course.own_notes.get(owner=None).id
    source = CardImport.objects.create(name="cards.csv", created_at=timezone.now())
    for note in course.own_notes.all():
        source.links.create(id=note.id, note=note)
    usual["source"] = source.id
    file = {"source": template("own")}
    instructor.api.post(f"/api/v1/courses/{course.id}/exercises/", file, "application/json")
    usual["version"] = course.exercise_versions.get().id
    lose_wakes(monkeypatch, "proofs")
    asked = course.file_requests.create(title=TITLE, instructions=TITLE)
    essay = assign(asked.key, kind="file", title="Report")
    file = SimpleUploadedFile("a.pdf", b"%PDF-")
    mei.send(f"hand-ins/{asked.key}/", file=file, assignment=essay.pk)
    instructor.take(essay, "file")
    mark = HandMark.objects.get()
    usual |= {"mark": mark.pk, "rubric": mark.rubric_id, "line": mark.rubric.lines.first().pk}
    usual["attachment"] = mei.enrollment.attachments.get().pk
    midterm = assign("covariance", title="Midterm", closes=7, minutes=30, is_exam=True)
    course.enrollments.filter(pk=mei.enrollment.pk).update(section="A")
    usual["outreach"] = course.outreach.create(about="exercise", key="pca").pk
    usual["snippet"] = mei.enrollment.snippets.create(lesson="kmeans", status="failed").pk
    usual["monday"] = monday_of(assignment.opens_at.astimezone(course.zone).date())
    usual |= {"about": "exercise", "a": report["id"], "b": report["id"]}
    urls = dict.fromkeys(("issuer", "login_url", "token_url", "keys_url"), "https://lms.invalid")
    platform = Platform.objects.create(name="LMS", client_id="1", **urls)
    platform.ties.create(course=course, title="Statistics")  # With no service to call.
    usual |= {"platform": platform.pk, "ticket": "abc"}
    special = {
        "cards": {"id": mei.due()[0]["id"]},
        "runs": {"id": Run.objects.get().pk, "case": "1"},
        "attempts": {"id": attempt.id, "question": attempt.id_of(0)},
        "password": {"uidb64": uidb64, "token": reset},
    }

    def address(route, **others):
        values = usual | special.get(route.removeprefix("api/v1/").partition("/")[0], {}) | others
        if "/hand-ins/" in route:
            values["slug"] = asked.key
        if "/marking/" in route or route.endswith("/marks/"):
            values |= {"item": mark.rubric.item_id, "question": "file"}
        if "/exams/" in route:
            values["assignment"] = midterm.pk
        if "/copies/" in route or route.endswith(">/<key>/"):
            values |= {"kind": "exercise", "key": "pca", "slug": "pca"}
        if "/mine/" in route:
            values["note"] = course.own_notes.get(owner=mei.enrollment).id
        if "/proofs/" in route:
            values["proof"] = usual["version"]
        if "/cards/import/" in route:
            values["upload"] = own_upload
        return "/" + re.sub(r"<(\w+)>", lambda found: str(values[found[1]]), route)

    return address


def is_let_in(person, address):
    """By any method. What the request changes is rolled back."""
    outcomes = []
    for method in ("head", "post", "put"):  # A GET of an action leads to the page above it.
        with transaction.atomic():
            client = Client()
            if person and address.startswith("/api/"):
                client = person.api
            elif person:
                client.cookies.update(person.browser.cookies)
            response = getattr(client, method)(address)
            transaction.set_rollback(True)
        to_sign_in = response.get("Location", "").startswith("/login/?next=")
        outcomes.append(not to_sign_in and response.status_code not in (401, 403, 404, 405))
    return any(outcomes)


def test_every_route_has_a_rule():
    assert set(routes(get_resolver().url_patterns)) == set(RULES)


@pytest.mark.sqlite_only
def test_every_route_keeps_its_rule(cast, address):
    visitors = cast | {"anonymous": None}
    assert set(visitors) == ANYONE
    found = {
        route: {name for name, person in visitors.items() if is_let_in(person, address(route))}
        for route in RULES
    }
    assert found == RULES


def test_another_courses_objects_are_not_reached_through_ones_own(outsider, address):
    nested = [route for route in RULES if re.search(r"<course>.*<(?!slug|kind|key|about)", route)]
    assert len(nested) > 10
    own = outsider.course.id
    assert [route for route in nested if is_let_in(outsider, address(route, course=own))] == []
