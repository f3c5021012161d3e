"""Adds a stored site of sample data, with every kind of record, and what the API says of it.

    python -m tests.promises.storing

Run it when a migration adds a table. The earlier sites stay, and are never made again.
"""

import json
import os
from datetime import UTC, datetime, timedelta
from pathlib import Path
from unittest.mock import patch

import django

FOLDER = Path(__file__).with_name("stored")
THEN = datetime(2026, 3, 20, 4, tzinfo=UTC)  # So long ago that no grade depends on today's date.


def fill():
    """Returns the student and the instructor whose tokens are kept."""
    from django.core.files.uploadedfile import SimpleUploadedFile
    from django.test import Client

    from eigengrade.accounts.models import User
    from eigengrade.chapters.scaffolding import template
    from eigengrade.courses.models import Role
    from eigengrade.lti.models import Platform, ToolKey
    from eigengrade.lti.registration import invite
    from eigengrade.site.demo import create_demo
    from eigengrade.site.models import Process, SiteKey
    from exercises import regrades
    from exercises.models import Evaluation, Exercise
    from tests.support.labs import HEIGHTS, heights
    from tests.support.material import ANKI_TEXT, GIFT, MOODLE, MOODLE_GRADES
    from tests.support.questions import QUESTIONS, question_form
    from tests.support.sources import DOUBLED, PCA, UNCENTERED
    from tests.web.conftest import Person
    from tests.web.test_importing import bring, upload

    course = create_demo(1, THEN)
    student, teacher = Person("sample", course), Person("sample-teacher", course, Role.INSTRUCTOR)
    homework = course.assignments.get(title__contains="PCA")
    homework.items.create(kind="cards", key="review", points=5, position=9)
    course.assignments.filter(pk=homework.pk).update(review_days=2)
    student.explained(UNCENTERED, to=homework)
    student.explained(DOUBLED, to=homework)
    behavior = Evaluation.objects.last().behavior
    teacher.send(f"insight/pca/{behavior}/", title="Sample: doubled variances")
    student.submit(PCA, slug="pve", to=homework)
    student.press("run", code=PCA)
    for code in ("first = 1", "second = 2"):
        student.press("draft", code=code)
    student.send("cards/mine/new/", front="Sample {{c1::$x^2$}}")
    for card, rating in zip(student.due(), (1, 3, 4), strict=False):
        student.rate(card, rating)
    for kind in QUESTIONS:
        teacher.send(f"bank/new-question/{kind}/", **question_form(kind))
    page = teacher.send("bank/new-quiz/", title="Sample quiz", is_for_practice="on").url
    teacher.browser.post(page, {"questions": [q.key for q in course.own_questions.all()]})
    regrades.apply(
        teacher.enrollment, regrades.start(teacher.enrollment, Exercise.objects.get(key="pve"))
    )
    bring(teacher, "bank/import/", MOODLE)
    bring(student, "cards/import/", ANKI_TEXT)
    theirs = upload(teacher, "gradebook/return/", MOODLE_GRADES).url
    teacher.browser.post(theirs, {"from4": "total", "download": ""})
    upload(teacher, "bank/import/", GIFT)
    student.send("lessons/kmeans/read/", csrfmiddlewaretoken="x" * 64)
    course.rewordings.create(exercise="unsupervised/pve", title={"en": "Sample title"})
    file = {"source": template("sample")}
    teacher.api.post(f"/api/v1/courses/{course.id}/exercises/", file, "application/json")
    student.explained("def sample(X):\n    return X.var(axis=0)", "sample")
    teacher.api.post(
        f"/api/v1/courses/{course.id}/exercises/", {"source": HEIGHTS}, "application/json"
    )
    teacher.send("hand-ins/new/", title="Sample report")
    report = course.file_requests.get().key
    for kind, key in (("lab", "heights"), ("file", report)):
        item = homework.items.create(kind=kind, key=key, points=5, position=10)
    pdf = SimpleUploadedFile("sample.pdf", b"%PDF-")
    student.send(f"hand-ins/{report}/", file=pdf, assignment=homework.pk)
    student.submit(heights("Sample text", is_drawn=True), "heights", homework)
    teacher.mark(teacher.send(f"marking/{item.pk}/questions/file/start/").url, 0, adjustment="-1")
    teacher.send(f"marking/{item.pk}/options/", do="release")
    times = {"opens_at": THEN, "closes_at": THEN + timedelta(hours=1)}
    rules = {"is_exam": True, "minutes": 30, "due_at": times["closes_at"], **times}
    exam = course.assignments.create(category=homework.category, title="Sample exam", **rules)
    exam.items.create(kind="exercise", key="covariance", points=5)
    exam.section_times.create(section="Sample", **times)
    student.send(f"exams/{exam.pk}/")
    student.send(f"exams/{exam.pk}/finish/")
    to = [student.enrollment.public_id]
    teacher.send("outreach/new/exercise/pca/", text="Sample message", students=to)
    student.send("lessons/kmeans/run/", code="print(1)")
    Client().post(f"/api/v1/courses/{course.id}/notebook/connections/")
    applicant = User.objects.create_user("sample-applicant")
    course.applications.create(user=applicant, name="Sample applicant", student_id="0")
    applicant.school_accounts.create(issuer="https://example.edu", subject="1", label="sample")
    student.visit("cards.apkg")
    Client().post("/login/", {"username": "sample", "password": "wrong"})
    urls = dict.fromkeys(("issuer", "login_url", "token_url", "keys_url"), "https://lms.invalid")
    lms = Platform.objects.create(name="Sample LMS", client_id="1", is_active=False, **urls)
    lms.identities.create(subject="1", user=student.user)
    tie = lms.ties.create(deployment="1", context="1", course=course, title="Sample")
    tie.members.create(subject="1", enrollment=student.enrollment)
    column = tie.columns.create(assignment=homework, url="https://lms.invalid/1")
    column.deliveries.create(subject="1", points=1, out_of=2)
    ToolKey.objects.create(private="No key is kept in the repository.", public="")
    invite("Sample LMS", "https://lms.invalid")
    SiteKey.objects.create(fingerprint=SiteKey.of_this_process())
    Process.objects.create(name="sample", role="worker", seen_at=THEN - timedelta(hours=1))
    return student, teacher


def main():
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    from django.core.management import call_command
    from django.test.utils import setup_test_environment

    from eigengrade.site.startup import prepare_database

    setup_test_environment()
    prepare_database()
    with patch("django.utils.timezone.now", lambda: THEN):
        student, teacher = fill()
    course = f"courses/{student.course.id}"
    asked = [
        (teacher, f"{course}/gradebook/"),
        (student, f"{course}/grades/"),
        (student, f"{course}/exercises/pca/submissions/"),
        (student, f"{course}/exercises/sample/submissions/"),
        (student, f"{course}/labs/heights/submissions/"),
    ]
    answers = [
        {"token": who.token, "route": route, "answer": who.api.get(f"/api/v1/{route}").json()}
        for who, route in asked
    ]
    FOLDER.mkdir(exist_ok=True)
    name = FOLDER / f"{len([*FOLDER.glob('*.zip')]) + 1}.zip"
    call_command("backup", name)
    name.with_suffix(".json").write_text(json.dumps(answers, ensure_ascii=False), "utf-8")


if __name__ == "__main__":
    main()
