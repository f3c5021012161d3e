import pytest
from django.test import Client

from eigengrade.accounts.models import User
from eigengrade.sso.models import Identity
from tests.support.forms import button

from .conftest import who

LINK, UNLINK = "/account/school/link/", "/account/school/unlink/"
PASSWORD = {"new_password1": "a long new one", "new_password2": "a long new one"}


def signs_in_as(school, subject):
    school.sign_on(browser := Client(), subject)
    return who(browser)


def test_linking_takes_the_password_and_so_does_unlinking(school, mei, client):
    assert client.post(LINK).url.startswith("/login/")
    assert "not your password" in mei.browser.post(LINK, {"current": "guess"}).text
    assert "You can now sign in as b01@example.edu" in school.link(mei.browser, "b01").text
    mei.browser.post(UNLINK, {"current": "guess"})
    assert signs_in_as(school, "b01") == "mei"
    mei.browser.post(UNLINK, {"current": "open sesame"})
    assert signs_in_as(school, "b01") == "b01"


def test_an_account_from_outside_the_school_is_not_linked(school, mei):
    assert "not one of the school" in school.link(mei.browser, "1", email="a@example.org").text
    assert not Identity.objects.exists()


def test_an_identity_leaves_an_account_made_by_mistake_but_not_one_in_use(school, mei, jun):
    assert signs_in_as(school, "b01") == "b01"
    school.link(mei.browser, "b01")
    assert "already linked" in school.link(jun.browser, "b01").text
    assert signs_in_as(school, "b01") == "mei"


def test_two_tabs_link_only_one_identity(school, mei):
    assert signs_in_as(school, "b02") == "b02"
    for back in [school.begin_link(mei.browser, subject) for subject in ("b01", "b02")]:
        page = mei.browser.get(back, follow=True)
    assert "already linked" in page.text
    assert [signs_in_as(school, subject) for subject in ("b01", "b02")] == ["mei", "b02"]


def test_a_link_left_half_done_is_not_finished_by_the_next_person(school, mei, jun):
    back = school.begin_link(mei.browser, "b01")
    mei.browser.post("/logout/")
    mei.browser.post("/login/", {"username": "jun", "password": "open sesame"})
    mei.browser.get(back)
    assert not Identity.objects.exists()


def test_a_student_in_an_exam_can_sign_on_again_but_not_link(school, mei, jun, assign, client):
    midterm = assign(opens=-1, due=1, closes=1, minutes=30, is_exam=True)
    school.link(mei.browser, "b01")
    back = school.begin_link(jun.browser, "b02")
    for student in (mei, jun):
        student.api.post(f"/api/v1/courses/{mei.course.id}/exams/{midterm.pk}/")
    assert school.sign_on(client, "b01").request["PATH_INFO"].endswith(f"/exams/{midterm.pk}/")
    assert "closed while you sit" in jun.browser.get(back, follow=True).text
    assert mei.browser.post(UNLINK, {"current": "open sesame"}).status_code == 403
    assert Identity.objects.get().user == mei.user


def test_only_an_administrator_unlinks_for_someone_else(school, mei, instructor):
    school.link(mei.browser, "b01")
    page = f"/site/accounts/{mei.user.pk}/"
    for person in (mei, instructor):
        assert person.browser.post(f"{page}unlink/").status_code == 403
    User.objects.filter(username="instructor").update(is_superuser=True)
    button(instructor.browser.get(page), "Unlink").send(instructor.browser)
    assert not Identity.objects.exists()
    assert "<del>b01@example.edu</del>" in instructor.browser.get("/site/accounts/").text


def test_the_only_way_in_is_not_unlinked_until_there_is_a_password(school, client):
    school.sign_on(client, "b01")
    assert client.post(UNLINK).url == "/account/password/"
    client.post("/account/profile/", {"name": "Mei", "email": ""})
    client.post("/account/password/", PASSWORD)
    assert "old_password" in client.get("/account/password/").text
    client.post(UNLINK, {"current": "a long new one"})
    user = User.objects.get()
    assert (user.name, user.check_password("a long new one")) == ("Mei", True)
    assert not Identity.objects.exists()


@pytest.mark.parametrize("page", ["/account/password/", "/account/profile/", LINK])
def test_with_no_password_an_unattended_browser_changes_no_way_in(school, client, clock, page):
    school.sign_on(client, "b01")
    before = User.objects.values().get()
    clock.advance(minutes=11)
    refusal = client.post(page, PASSWORD | {"email": "a@example.org"})
    assert (refusal.status_code, User.objects.values().get()) == (403, before)
    assert button(refusal, "Sign in again").send(client).url == f"/login/?next={page}"
    assert school.sign_on(client, "b01", page).status_code == 200
