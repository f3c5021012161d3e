import jwt
from django.test import Client

from eigengrade.accounts.models import User
from eigengrade.courses.models import Course
from eigengrade.lti.models import Platform
from tests.support.lms import ASSISTANT, LEARNER, LTI, TEACHER, key_pair

from .conftest import Visitor, where


def test_a_first_instructor_makes_the_course_and_students_wait_for_that(lms, course):
    ann, teacher = Visitor(lms, "ann"), Visitor(lms, "teacher")
    assert "has not set this course up" in ann.launch().text
    assert "lesson:" not in teacher.offered().text
    assert where(teacher.join(*teacher.choose("course"))) == "/lti/tie/"
    fields = {"do": "new", "title": "New", "chapter": "unsupervised", "time_zone": "Asia/Taipei"}
    for _ in range(2):
        teacher.browser.post("/lti/tie/", fields)
    made = Course.objects.get(title="New")
    assert where(ann.join()) == f"/courses/{made.pk}/"
    assert set(made.enrollments.values_list("name", "role", "student_id")) == {
        ("Teacher", "instructor", ""),
        ("Ann", "student", "B01"),
    }
    again = Visitor(lms, "ann")
    assert (where(again.launch()), again.user) == (f"/courses/{made.pk}/", ann.user)


def test_only_ones_own_course_is_tied(lms, instructor, outsider):
    teacher = Visitor(lms, "teacher")
    teacher.prove("outsider")
    answer = teacher.browser.post("/lti/tie/", {"do": "existing", "course": instructor.course.pk})
    assert answer.context["existing"].errors
    assert "not tied" in instructor.visit("lms/").text


def test_roles_are_those_in_the_lms_course(lms, ann, course):
    ann.join()
    for roles, role in [(ASSISTANT, "assistant"), (TEACHER, "instructor"), (LEARNER, "student")]:
        lms.enroll("ann", roles)
        ann.launch()
        assert course.enrollments.get(user=ann.user).role == role
    lms.enroll("bo", ["http://purl.imsglobal.org/vocab/lis/v2/institution/person#Instructor"])
    assert Visitor(lms, "bo").launch().status_code == 403
    course.enrollments.filter(user=ann.user).update(is_dropped=True)
    assert "You were dropped" in ann.launch().text
    User.objects.filter(pk=ann.user.pk).update(is_active=False)
    assert "may not sign in" in Visitor(lms, "ann").launch().text


def test_chosen_links_open_what_was_chosen(teacher, ann, course, assign):
    homework = assign("pca", "pve")
    links = teacher.choose(f"assignment:{homework.pk}", "lesson:kmeans", "exercise:pca", "x:y")
    assert [link.get("lineItem", {}).get("scoreMaximum") for link in links] == [20, None, None]
    ann.join()
    opened = [ann.launch(link) for link in links]
    assert [page.status_code for page in opened] == [200] * 3
    paths = [where(page).removeprefix(f"/courses/{course.pk}/") for page in opened]
    assert paths == ["grades/", "lessons/kmeans/", "exercises/pca/"]
    assert "no longer in this course" in ann.launch({"custom": {"eigengrade": "lesson:/"}}).text
    assert ann.offered().status_code == 403
    fields = {"ticket": teacher.offered().context["ticket"]}
    assert [Client().post("/lti/choose/", fields).status_code for _ in range(2)] == [200, 400]


def test_an_account_is_linked_only_by_signing_in_to_it(lms, ann, mei, course):
    User.objects.filter(pk=mei.user.pk).update(email="mei@example.org")
    course.enrollments.filter(user=mei.user).update(email="mei@example.org")
    for who in ("ann", "bo"):
        lms.enroll(who, email="mei@example.org", lis_person_sourcedid="id-mei")
    at_her_computer = Visitor(lms, "bo", mei.browser)
    at_her_computer.join()
    assert at_her_computer.user not in (None, mei.user)
    ann.prove("mei")
    later = Visitor(lms, "ann")
    later.launch()
    assert later.user == mei.user
    assert course.enrollments.count() == 3


def test_after_a_merge_the_kept_account_has_to_be_proven(ann, mei, instructor, course):
    ann.join()
    extra, kept = course.enrollments.get(user=ann.user).public_id, mei.enrollment.public_id
    instructor.send(f"people/{extra}/merge/?into={kept}", into=kept)
    assert "belongs to another account" in ann.join().text
    assert ann.user is None
    assert where(ann.prove("mei")) == f"/courses/{course.pk}/"


def test_bad_launches_sign_nobody_in(lms, ann, administrator, wait):
    ann.join()

    def refusal(change=lambda signed: signed, claims=(), **options):
        visitor, lms.changed_claims = Visitor(lms, "ann"), dict(claims)
        answer = visitor.post(change(visitor.signed(**options)))
        assert (answer.status_code, visitor.user) == (400, None)
        return answer.context["message"]

    def signed_with(key, algorithm):
        def change(signed):
            claims = jwt.decode(signed["id_token"], options={"verify_signature": False})
            header = {"kid": lms.registration.get_kid()}
            return signed | {"id_token": jwt.encode(claims, key, algorithm, header)}

        return change

    used = ann.signed()
    assert ann.post(used).status_code == 200
    assert "used already" in refusal(lambda signed: used)
    assert "not signed" in refusal(lambda signed: signed | {"id_token": used["id_token"]})
    assert "not signed" in refusal(signed_with(key_pair("second").get_op_key("sign"), "RS256"))
    assert "not signed" in refusal(signed_with(None, "none"))
    assert "not signed" in refusal(lambda signed: signed | {"id_token": "junk"})
    for claims in ({"aud": "other"}, {"iss": "other"}, {"aud": ["client-1", "b"], "azp": "b"}):
        assert "not signed" in refusal(claims=claims)
    assert "out of date" in refusal(lasts=-120)
    for claims in ({f"{LTI}context": None}, {"sub": ""}, {f"{LTI}message_type": "Other"}):
        assert "does not name" in refusal(claims=claims)
    assert "deployment other" in refusal(claims={f"{LTI}deployment_id": "other"})
    assert "deployment other" in administrator.get(f"/site/lms/{Platform.objects.get().pk}/").text
    assert "expired" in refusal(lambda signed: wait(minutes=11) or signed)


def test_a_launch_ends_only_in_the_browser_that_began_it(lms, ann):
    ann.join()
    other = Visitor(lms, "bo")
    other.signed()
    assert "another browser" in other.post(ann.signed()).text
    framed = Client().get(lms.start("ann", is_choosing=True), headers={"Sec-Fetch-Dest": "iframe"})
    query = dict(part.split("=") for part in framed.url.partition("?")[2].split("&"))
    query |= {"redirect_uri": lms.tool["redirect_uris"][0], "lti_message_hint": "1"}
    assert "another browser" in other.post(lms.answer(query)).text
    assert other.user is None


def test_in_an_exam_a_launch_leads_to_the_exam(lms, ann, course, assign):
    exam = assign("pca", closes=7, minutes=30, is_exam=True)
    page = f"/courses/{course.pk}/exams/{exam.pk}/"
    ann.join()
    ann.browser.post(page)
    assert ann.user.is_sitting
    for visitor in (ann, Visitor(lms, "ann")):
        assert where(visitor.launch({"custom": {"eigengrade": "lesson:kmeans"}})) == page
