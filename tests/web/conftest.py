"""One cast: two classmates, their instructor and assistant, and an instructor from elsewhere."""

from datetime import UTC, timedelta
from zoneinfo import ZoneInfo

import pytest
from django.contrib.contenttypes.management import create_contenttypes
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db.models.signals import post_migrate
from django.test import Client
from django.utils import timezone

from eigengrade.accounts.models import User
from eigengrade.accounts.services import issue_tokens
from eigengrade.chapters.library import chapters
from eigengrade.courses.models import Chapter, Course, Enrollment, Misconception, Role
from eigengrade.courses.services.content import publish_chapters
from exercises import tasks
from exercises.models import Exercise
from exercises.services import publish_exercises
from tests.support.csrf import checked_request
from tests.support.labs import HEIGHTS
from tests.support.questions import QUESTIONS, question_form


class Sitting:
    """An attempt at a quiz, through the API. Questions go by place, and options by their text."""

    def __init__(self, person, response):
        self.person, self.response, self.started = person, response, response.json()
        self.id = self.started.get("id")
        self.refusal = self.started.get("error", {}).get("code")

    def id_of(self, place):
        return self.started["questions"][place]["id"]

    def put(self, place, body):
        route = f"/api/v1/attempts/{self.id}/answers/{self.id_of(place)}/"
        return self.person.api.put(route, body, "application/json")

    def choose(self, place, *texts):
        ids = {o["text"]: o["id"] for o in self.started["questions"][place]["options"]}
        return self.put(place, {"options": [ids[text] for text in texts]})

    def read(self):
        return self.person.api.get(f"/api/v1/attempts/{self.id}/").json()

    def page(self):
        return self.person.browser.get(f"/attempts/{self.id}/").text

    def finish(self):
        return self.person.api.post(f"/api/v1/attempts/{self.id}/finish/").json()


class Person:
    def __init__(self, username, course, role=Role.STUDENT):
        teaches, self.course = role == Role.INSTRUCTOR, course
        self.user = User.objects.create_user(
            username, "", "open sesame", can_create_courses=teaches
        )
        self.enrollment = Enrollment.objects.create(
            course=course, user=self.user, role=role, name=username, student_id=f"id-{username}"
        )
        [self.token] = issue_tokens([self.user])
        self.api = Client(headers={"Authorization": f"Bearer {self.token}"})
        self.browser = Client()
        self.browser.force_login(self.user)

    def route(self, slug="pca"):
        return f"/api/v1/courses/{self.course.id}/exercises/{slug}/submissions/"

    def post(self, body, slug="pca", query="?wait=5", **headers):
        return self.api.post(self.route(slug) + query, body, "application/json", headers=headers)

    def submit(self, code, slug="pca", to=None, **options):
        response = self.post({"code": code, "assignment": to and str(to.id)}, slug, **options)
        assert response.status_code == 201, response.content
        return response.json()

    def upload(self, name, data):
        return self.api.post(self.route() + "?wait=5", {"file": SimpleUploadedFile(name, data)})

    def read(self, submission, **headers):
        return self.api.get(f"/api/v1/submissions/{submission['id']}/", headers=headers)

    def explained(self, code, slug="pca", to=None):
        """Opening a submission is what brings its explanation at once."""
        submission = self.submit(code, slug, to)
        self.read(submission)
        return self.read(submission).json()

    def result(self, submission, **headers):
        return self.browser.get(f"/submissions/{submission['id']}/", headers=headers).text

    def page(self, path="", **headers):
        return self.browser.get(f"/courses/{self.course.id}/exercises/{path}", headers=headers)

    def visit(self, path="", **query):
        return self.browser.get(f"/courses/{self.course.id}/{path}", query)

    def send(self, path, /, **fields):
        return self.browser.post(f"/courses/{self.course.id}/{path}", fields)

    def fetch(self, route):
        return self.api.get(f"/api/v1/courses/{self.course.id}/{route}")

    def marks(self):
        return [(mark["state"], mark["points"]) for mark in self.fetch("grades/").json()["marks"]]

    def start(self, quiz, to=None):
        route = f"/api/v1/courses/{self.course.id}/quizzes/{quiz}/attempts/"
        body = {"assignment": to and str(to.id)}
        return Sitting(self, self.api.post(route, body, "application/json"))

    def due(self):
        return self.every("cards/due/")

    def every(self, route):
        page = self.fetch(route).json()
        found = page["results"]
        while page["next"]:
            page = self.api.get(page["next"]).json()
            found += page["results"]
        return found

    def rate(self, card, rating, headers=None, **more):
        route, body = f"/api/v1/cards/{card['id']}/reviews/", {"rating": rating, **more}
        return self.api.post(route, body, "application/json", headers=headers)

    def card(self, card):
        return self.api.get(f"/api/v1/cards/{card['id']}/").json()

    def take(self, assignment, question):
        """The page of the next answer that they are given to mark."""
        return self.send(f"marking/{assignment.items.first().pk}/questions/{question}/start/").url

    def mark(self, page, *lines, **fields):
        """Ticks the rubric's lines by their places, and gives where that leads."""
        offered = self.browser.get(page).context["lines"]
        response = self.browser.post(page, {"lines": [offered[n][0].pk for n in lines], **fields})
        return response.get("Location") or response.text

    def release(self, assignment, do="release"):
        return self.send(f"marking/{assignment.items.first().pk}/options/", do=do)

    def misconceptions(self):
        return [misconception.key for misconception, *_ in self.visit().context["to_review"]]

    def cell(self, assignment):
        """The path at which staff see this student's first item."""
        return f"grades/{self.enrollment.public_id}/{assignment.items.first().pk}/"

    def press(self, action, slug="pca", **fields):
        return self.browser.post(f"/courses/{self.course.id}/exercises/{slug}/{action}/", fields)


@pytest.fixture(autouse=True, scope="session")
def csrf_checks():
    """For every client, however a test makes it."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Client, "request", checked_request)
        yield


@pytest.fixture(autouse=True, scope="session")
def quick_flushes():
    """Nothing uses Django's permissions and content types, which it makes again after each test."""
    post_migrate.disconnect(dispatch_uid="django.contrib.auth.management.create_permissions")
    post_migrate.disconnect(create_contenttypes)


_published = {}


def publish():
    """The first time as the server does, and from then on by putting the same rows back."""
    for model, rows in _published.items():
        model.objects.bulk_create(rows)
    if not _published:
        publish_chapters(chapters().values())
        publish_exercises(chapters().values())
        _published.update({m: [*m.objects.all()] for m in (Chapter, Misconception, Exercise)})


@pytest.fixture
def new_course(transactional_db):
    publish()
    return lambda title: Course.objects.create(
        title=title, chapter_id="unsupervised", seeds=[20261, 20262]
    )


@pytest.fixture
def course(new_course):
    return new_course("Statistics")


@pytest.fixture
def mei(course):
    return Person("mei", course)


@pytest.fixture
def jun(course):
    return Person("jun", course)


@pytest.fixture
def instructor(course):
    return Person("instructor", course, Role.INSTRUCTOR)


@pytest.fixture
def assistant(course):
    return Person("assistant", course, Role.ASSISTANT)


@pytest.fixture
def assign(course):
    """Sets exercises for 10 points each. Times are in days from now."""
    category = course.categories.create(name="Homework", weight=100)

    def assign(*slugs, opens=-7, due=7, closes=None, title="HW", kind="exercise", **rules):
        times = {"opens_at": opens, "due_at": due, "closes_at": closes}
        times = {k: days and timezone.now() + timedelta(days) for k, days in times.items()}
        assignment = course.assignments.create(category=category, title=title, **times, **rules)
        for position, slug in enumerate(slugs or ["pca"]):
            assignment.items.create(kind=kind, key=slug, points=10, position=position)
        return assignment

    return assign


@pytest.fixture
def exam(instructor, course):
    """A quiz with a question of each kind, written through the pages. Explanations say SECRET."""
    for kind in QUESTIONS:
        assert instructor.send(f"bank/new-question/{kind}/", **question_form(kind)).url
    page = instructor.send("bank/new-quiz/", title="Exam", is_for_practice="on").url
    instructor.browser.post(page, {"questions": [q.key for q in course.own_questions.all()]})
    return course.own_quizzes.get()


@pytest.fixture
def set_exam(exam, assign):
    return lambda **rules: assign(exam.key, kind="quiz", **{"closes": 7} | rules)


@pytest.fixture
def lab(instructor, monkeypatch):
    """The course's own: 5 points that are checked, 2 for a figure and 3 for a paragraph."""
    with monkeypatch.context() as patch:
        patch.setattr(
            "exercises.own.proving.prove_lab", lambda file, seeds: []
        )  # It is proved once, in test_labs.py.
        route = f"/api/v1/courses/{instructor.course.id}/exercises/"
        return instructor.api.post(route, {"source": HEIGHTS}, "application/json").json()["slug"]


@pytest.fixture
def outsider(new_course):
    """An instructor, but of another course."""
    return Person("outsider", new_course("Elsewhere"), Role.INSTRUCTOR)


def lose_wakes(monkeypatch, lane):
    wake = tasks.wake
    monkeypatch.setattr(tasks, "wake", lambda name: name == lane or wake(name))


@pytest.fixture
def lost_wakes(monkeypatch):
    """Until `undo()`, no message reaches a worker."""
    monkeypatch.setattr(tasks, "wake", lambda lane: None)
    return monkeypatch


class Clock:
    def __init__(self):
        self.now = timezone.now()

    def advance(self, **span):
        self.now += timedelta(**span)

    def set(self, days, hour, minute=0, zone="Asia/Taipei"):
        """To that time on the local clock, so many dates from the one that it shows."""
        local = self.now.astimezone(ZoneInfo(zone)) + timedelta(days)
        self.now = local.replace(hour=hour, minute=minute).astimezone(UTC)

    def date(self, days=0):
        return self.now.astimezone(ZoneInfo("Asia/Taipei")).date() + timedelta(days)


@pytest.fixture
def clock(monkeypatch, settings):
    """Stands at noon tomorrow in the course's zone, until it is moved. Ask for it first."""
    settings.SESSION_COOKIE_AGE = 10**9
    clock = Clock()
    clock.set(1, 12)
    monkeypatch.setattr(timezone, "now", lambda: clock.now)
    return clock
