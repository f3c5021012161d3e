from eigengrade.accounts.models import AuditEntry
from tests.support.forms import button

from .conftest import Visitor


def students(course):
    enrolled = course.enrollments.filter(role="student", is_dropped=False)
    return sorted(enrolled.values_list("name", flat=True))


def update(instructor):
    return button(instructor.visit("lms/roster/"), "Update the roster")


def test_the_roster_adds_and_matches_but_takes_no_account(lms, ann, instructor, mei, course):
    listed = course.enrollments.create(name="Ann Lee", email="ANN@example.org")
    lms.enroll("cy", ["Learner"], lis_person_sourcedid="id-mei")
    lms.enroll("di", status="Inactive")
    lms.enroll("ed")
    assert "Cy → mei (id-mei)" in instructor.visit("lms/roster/").text
    assert students(course) == ["Ann Lee", "mei"]
    update(instructor).send(instructor.browser)
    assert students(course) == ["Ann Lee", "Bo", "Ed", "mei"]
    ann.join()
    assert course.enrollments.get(user=ann.user) == listed
    assert "I am new here" in Visitor(lms, "cy").launch().text


def test_only_previewed_drops_are_made_and_can_be_undone(lms, teacher, instructor, course):
    update(instructor).send(instructor.browser)
    del lms.people["ann"]
    previewed = update(instructor)
    del lms.people["bo"]
    previewed.send(instructor.browser)
    assert students(course) == ["Bo"]
    instructor.send(f"log/{AuditEntry.objects.first().pk}/undo/")
    assert students(course) == ["Ann", "Bo"]


def test_half_a_roster_changes_nothing(lms, teacher, instructor, course, elsewhere):
    press, away = update(instructor), f"{elsewhere.url}/members"
    answers = [
        (200, {"members": []}, {"Link": f'<{away}>; rel="next"'}),
        (307, {}, {"Location": away}),
        (200, {"error": "no members"}),
        (503, "Down"),
    ]
    said = (elsewhere.url, elsewhere.url, "could not be read", "503")
    for answer, words in zip(answers, said, strict=True):
        lms.instead["/members"] = lambda r, bad=answer: bad if r["get_data"] else lms.serve(r)
        assert (
            words in instructor.browser.get(f"/courses/{course.pk}/lms/roster/", follow=True).text
        )
    press.send(instructor.browser)
    assert (students(course), elsewhere.calls) == ([], [])
