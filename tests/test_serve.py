"""`eigengrade serve` as a process of its own, with the real worker and brokers."""

import contextlib
import http.client
import os
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.support import programs
from tests.support.service import (
    Service,
    children,
    descendants,
    eigengrade,
    wait_until,
)
from tests.support.sources import PCA, UNCENTERED, outcomes, pca_that_first

pytestmark = pytest.mark.database

NOW = "from django.db.models.functions import Now"
SLOW = pca_that_first("if k == 6: __import__('time').sleep(1.5)")


class Classroom:
    def __init__(self, service):
        self.service, self.demo = service, service.demo()
        service.start()

    def client(self):
        return self.service.client(self.demo["students"][0])

    def submit(self, code, **options):
        return self.client().submit(self.demo["course"], "pca", code, **options)


@pytest.fixture(
    scope="module",
)
def classroom(tmp_path_factory):
    """With no settings, or on PostgreSQL with Redis. Polling would hide a lost message."""
    with contextlib.ExitStack() as stack:
        settings = {"DJANGO_SETTINGS_MODULE": "tests.support.no_polling", "PYTHONPATH": Path.cwd()}
        if os.environ.get("TEST_POSTGRESQL"):
            settings["REDIS_URL"] = stack.enter_context(programs.redis())
        yield Classroom(stack.enter_context(Service(tmp_path_factory.mktemp("serve"), **settings)))


@pytest.fixture
def service(tmp_path):
    with Service(tmp_path, EIGENGRADE_LEASE_SECONDS=3) as service:
        yield service


def is_alive(pid):
    with contextlib.suppress(OSError):
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    return False


def test_a_mistake_is_named_and_the_fix_passes(classroom):
    assert classroom.submit(UNCENTERED)["mistakes"] == ["not-centered"]
    assert classroom.submit(PCA)["status"] == "passed"


def test_a_verdict_can_be_fetched_later(classroom):
    submission = classroom.submit(SLOW, wait=0)
    assert (submission["status"], submission["score"]) == ("queued", None)
    assert classroom.client().verdict(submission)["status"] == "passed"


def test_copies_of_a_request_sent_together_are_one_submission(classroom):
    def send(_):
        return classroom.submit(PCA, headers={"Idempotency-Key": "together"})

    with ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(send, range(8)))
    assert len({answer["id"] for answer in answers}) == 1
    assert {answer["status"] for answer in answers} == {"passed"}


def test_an_attempt_limit_holds_when_requests_come_together(classroom):
    course, route = classroom.demo["course"], "courses/{}/exercises/dbscan/submissions/"
    limit = "Assignment.objects.filter(items__key='dbscan').update(max_attempts=2, opens_at=Now())"
    settings = classroom.service.settings
    assert eigengrade("shell", "-c", f"{NOW}; {limit}", **settings).returncode == 0
    assignments = classroom.client().call("GET", f"courses/{course}/assignments/")["results"]
    body = {
        "code": "x = 1",
        "assignment": next(a["id"] for a in assignments if "DBSCAN" in a["title"]),
    }

    def send(_):
        return classroom.client().request("POST", route.format(course), body)[0]

    with ThreadPoolExecutor(12) as pool:
        assert sorted(pool.map(send, range(12))) == [201] * 2 + [409] * 10


def test_a_quiz_started_and_finished_from_many_tabs_is_one_attempt(classroom):
    course = classroom.demo["course"]
    reopen = "Assignment.objects.filter(minutes=20).update(closes_at=Now() + timedelta(1))"
    code = f"{NOW}; from datetime import timedelta; {reopen}"
    assert eigengrade("shell", "-c", code, **classroom.service.settings).returncode == 0
    assignments = classroom.client().call("GET", f"courses/{course}/assignments/")["results"]
    body = {"assignment": next(a["id"] for a in assignments if a["minutes"])}

    def post(route):
        return classroom.client().call("POST", route, body)

    with ThreadPoolExecutor(8) as pool:
        [id] = {a["id"] for a in pool.map(post, [f"courses/{course}/quizzes/kmeans/attempts/"] * 8)}
        finished = list(pool.map(post, [f"attempts/{id}/finish/"] * 8))
    assert len({(attempt["finished_at"], attempt["score"]) for attempt in finished}) == 1


def test_unruly_code_ends_clearly_and_leaves_the_service_well(classroom):
    unruly = {
        "while True: pass": "timeout",
        "np.ones((50_000, 50_000))": "memory",
        "import ctypes; ctypes.string_at(0)": "crashed",
        "import sys; sys.exit()": "raised",
        "print('\\0' * 10**6); raise ValueError('\\0\\ud800')": "raised",
    }
    sent = [classroom.submit(pca_that_first(line), wait=0) for line in unruly]
    assert [outcomes(classroom.client().verdict(one))[0] for one in sent] == [*unruly.values()]
    assert classroom.submit(PCA)["status"] == "passed"


def test_a_restart_after_a_power_cut_finishes_what_was_queued(service):
    classroom = Classroom(service)
    sent = [classroom.submit(SLOW, wait=0) for _ in range(3)]
    processes = descendants(service.process.pid)
    service.kill()
    wait_until(lambda: not any(map(is_alive, processes)))
    service.start()
    assert [classroom.client().verdict(one)["status"] for one in sent] == ["passed"] * 3


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_stopping_is_quiet_and_leaves_no_process(stop, service):
    classroom = Classroom(service)
    submission = classroom.submit(SLOW, wait=0)
    time.sleep(0.5)
    processes = descendants(service.process.pid)
    service.process.send_signal(stop)
    assert service.process.wait(45) == 0
    wait_until(lambda: not any(map(is_alive, processes)))
    assert "Traceback" not in service.log
    service.start()
    assert classroom.client().verdict(submission)["status"] == "passed"


def test_a_larger_machine_gets_more_processes_and_each_hears_of_a_verdict(tmp_path):
    settings = {"DJANGO_SETTINGS_MODULE": "tests.support.larger_machine", "PYTHONPATH": Path.cwd()}
    with Service(tmp_path, **settings) as service, ThreadPoolExecutor(8) as pool:
        demo = service.demo(8)
        service.start(processes=None)
        assert len(children(service.process.pid)) == 3

        def send(student, code=PCA, **options):
            return service.client(student).submit(demo["course"], "pca", code, **options)

        assert {each["status"] for each in pool.map(send, demo["students"] * 3)} == {"passed"}
        slow, clients = send(student := demo["students"][0], SLOW, wait=0), [student] * 8
        verdicts = pool.map(lambda one: service.client(one).verdict(slow), clients, timeout=50)
        assert {each["status"] for each in verdicts} == {"passed"}
    assert "Traceback" not in service.log


def test_it_starts_and_grades_with_a_redis_that_is_not_there(tmp_path):
    with Service(tmp_path, REDIS_URL=f"redis://127.0.0.1:{programs.free_port()}/0") as service:
        assert Classroom(service).submit(PCA)["status"] == "passed"


def test_behind_tls_plain_requests_are_sent_on_and_cookies_are_secure(tmp_path):
    with Service(tmp_path, EIGENGRADE_HTTPS=1, EIGENGRADE_ALLOWED_HOSTS="grade.test") as service:
        connection = http.client.HTTPConnection("127.0.0.1", service.start().port)

        def get(path, **headers):
            connection.request("GET", path, headers={"Host": "grade.test", **headers})
            with connection.getresponse() as response:
                response.read()
                return response

        assert get("/healthz").status == 200
        assert get("/login/").headers["Location"] == "https://grade.test/login/"
        headers = get("/login/", **{"X-Forwarded-Proto": "https"}).headers
    assert "Secure" in headers["Set-Cookie"]
    assert "script-src 'self'" in headers["Content-Security-Policy"].split("; ")
    assert headers["Strict-Transport-Security"] == "max-age=31536000"


def test_the_demo_logins_are_the_same_after_a_restart(service):
    first = service.start("--demo").log.partition("Demo logins:")[2]
    service.stop()
    assert "student1" in first
    assert service.start("--demo").log.partition("Demo logins:")[2] == first


def test_it_answers_only_to_its_own_names(service):
    connection = http.client.HTTPConnection("127.0.0.1", service.start().port)
    for host, status in [("localhost", 200), ("elsewhere.test", 400)]:
        connection.request("GET", "/healthz", headers={"Host": host})
        with connection.getresponse() as response:
            assert (response.status, bool(response.read())) == (status, True)


def test_a_database_that_is_not_there_is_named(tmp_path):
    url = f"postgres://test@127.0.0.1:{programs.free_port()}/none"
    done = eigengrade("serve", "--port", "0", cwd=tmp_path, DATABASE_URL=url)
    assert done.returncode == 1
    assert "Cannot use the database" in done.stderr
    assert "Traceback" not in done.stderr


def test_a_command_with_other_content_leaves_what_the_server_published(service, tmp_path):
    (chapter := tmp_path / "extra").mkdir()
    manifest = "format = 1\ntopics = []\ntitle = {en = 'C', zh-hant = 'C'}"
    (chapter / "chapter.toml").write_text(manifest)
    service.start()
    eigengrade("rebuild_cards", **service.settings, EIGENGRADE_CONTENT_DIRS=chapter)
    done = eigengrade("shell", "-v0", "-c", "print(*Chapter.objects.all())", **service.settings)
    assert done.stdout == "unsupervised\n"
