"""Questions, regrade requests and messages from Insight share one thread for each piece of work."""

from eigengrade.courses.models import Enrollment
from eigengrade.threads.mail import send_waiting_mail
from eigengrade.threads.services import MOST_AN_HOUR
from tests.support.sources import PCA, UNCENTERED


def thread_of(student):
    return f"messages/{student.enrollment.public_id}/exercise/pca/"


def test_a_question_carries_the_code_and_its_answer_comes_home(
    mei, assistant, settings, mailoutbox
):
    settings.HAS_MAIL = True
    Enrollment.objects.filter(pk=mei.enrollment.pk).update(email="mei@example.org")
    report = mei.submit(UNCENTERED + "# my marker\n")
    assert thread_of(mei) in mei.result(report)
    mei.send(thread_of(mei), text="Why <b>not</b>?", asks_for_regrade="on")
    mei.submit(PCA)
    assert "Asks for a regrade" in assistant.visit("messages/").text
    page = assistant.visit(thread_of(mei)).text
    assert "my marker" in page
    assert "Why &lt;b&gt;not" in page
    assistant.send(thread_of(mei), text="Center it first.")
    assert "Waiting for an answer" not in assistant.visit("messages/").text
    assert "A message from" in mei.visit().text
    assert "Center it first." in mei.visit(thread_of(mei)).text
    assert "A message from" not in mei.visit().text
    send_waiting_mail()
    send_waiting_mail()
    assert [(m.to, "Center it first." in m.body) for m in mailoutbox] == [
        (["mei@example.org"], True)
    ]


def test_a_student_cannot_flood_the_inbox(mei):
    for number in range(MOST_AN_HOUR + 1):
        reply = mei.send(thread_of(mei), text=f"Hello {number}")
    assert "messages an hour" in reply.text
    assert mei.enrollment.messages.count() == MOST_AN_HOUR


def test_staff_write_to_a_row_and_see_who_has_recovered(mei, jun, assistant):
    for who in (mei, jun):
        for number in range(3):
            who.submit(f"{UNCENTERED}# {number}")
    compose = "outreach/new/exercise/pca/"
    assert compose in assistant.visit("insight/").text
    assert "jun" in assistant.visit("insight.csv").text
    initial = assistant.visit(compose).context["form"].initial
    assert (initial["exercise"], len(initial["students"])) == ("pca", 2)
    students = [each.public_id for each in initial["students"]]
    sent = assistant.send(compose, **initial | {"text": "Try again.", "students": students}).url
    assert "0 of 2 have recovered" in assistant.browser.get(sent).text
    page = mei.visit(thread_of(mei)).text
    assert f"lessons/{initial['lesson']}/" in page
    assert "jun" not in page
    mei.submit(PCA)
    assert "1 of 2 have recovered" in assistant.browser.get(sent).text
