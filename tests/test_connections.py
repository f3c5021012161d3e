"""A real server with few files to spare, and clients that are slow, silent or cut off."""

import contextlib
import http.client
import os
import signal
import socket
import ssl
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from pathlib import Path
from urllib.parse import urlencode

import pytest

from eigengrade.site.server import web
from tests.support import programs
from tests.support.service import INSTALLED, Service, children, wait_until
from tests.support.sources import PCA

CSRF = "a" * 32
FORM = {"Content-Type": "application/x-www-form-urlencoded", "Cookie": f"csrftoken={CSRF}"}
SAMPLE = Path(__file__).parents[1] / "docs/nginx.conf"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("connections")
    (limited := folder / "limited").write_text(f'#!/bin/sh\nulimit -n 512\nexec {INSTALLED} "$@"')
    limited.chmod(0o755)
    with Service(folder, limited, EIGENGRADE_ALLOWED_HOSTS="grade.test") as site:
        site.people = site.demo(students=60)
        site.route = f"courses/{site.people['course']}/exercises/pca/submissions/"
        yield site.start()


@pytest.fixture
def connect(site):
    with contextlib.ExitStack() as stack:

        def connect(data=""):
            made = stack.enter_context(socket.create_connection(("127.0.0.1", site.port), 60))
            made.sendall(data.encode())
            return made

        yield connect


def head(path, length, **headers):
    lines = [f"POST {path} HTTP/1.1", "Host: localhost", f"Content-Length: {length}"]
    return "\r\n".join([*lines, *(f"{name}: {value}" for name, value in headers.items()), "", ""])


def hand_in(site, student, length):
    token = site.people["students"][student]["token"]
    return head(f"/api/v1/{site.route}", length, Authorization=f"Bearer {token}", **FORM)


def sign_in_form(account):
    fields = {name: account[name] for name in ("username", "password")}
    return urlencode(fields | {"csrfmiddlewaretoken": CSRF})


def answer(connection):
    response = http.client.HTTPResponse(connection)
    response.begin()
    return response.status, response.read().decode()


def handed_in(site, student):
    return site.client(site.people["students"][student]).call("GET", site.route)["results"]


def test_it_is_healthy_as_soon_as_it_says_so(connect):
    assert answer(connect("GET /healthz HTTP/1.0\r\nHost: localhost\r\n\r\n"))[0] == 200


def test_half_a_request_is_not_saved(site, connect):
    cut = connect(hand_in(site, 0, 300) + "code=x")
    cut.shutdown(socket.SHUT_WR)
    assert (cut.recv(100), handed_in(site, 0)) == (b"", [])


def test_a_request_arrives_with_its_last_byte(site, connect):
    slow = connect(hand_in(site, 1, 7) + "code=x")
    assert handed_in(site, 1) == []
    before_the_last = datetime.now(UTC)
    slow.sendall(b"y")
    assert answer(slow)[0] == 201
    assert datetime.fromisoformat(handed_in(site, 1)[0]["received_at"]) >= before_the_last


def test_stalled_uploads_and_idle_connections_keep_nobody_out(site, connect):
    [server] = children(site.process.pid)
    for _ in range(40):
        connect(hand_in(site, 2, 2**20) + "x" * 2**18)
    for _ in range(200):  # Three times what it has room for.
        connect()
    client = site.client(site.people["students"][2])
    assert client.submit(site.people["course"], "pca", PCA)["status"] == "passed"
    assert children(site.process.pid) == [server]


def test_work_does_not_queue_behind_a_class_that_signs_in(site, connect):
    forms = map(sign_in_form, site.people["students"][10:50])
    waiting = [connect(head("/login/", len(form), **FORM) + form) for form in forms]
    assert answer(connect(hand_in(site, 3, 6) + "code=x"))[0] == 201
    waiting[-1].setblocking(False)
    with pytest.raises(BlockingIOError):
        waiting[-1].recv(1)
    waiting[-1].setblocking(True)
    assert {answer(connection)[0] for connection in waiting} == {302}


@pytest.mark.parametrize("is_chunked", [False, True])
def test_a_body_over_the_limit_gets_our_page(site, is_chunked):
    connection, body = http.client.HTTPConnection("127.0.0.1", site.port), bytes(22 * 2**20)
    headers = {"Accept-Language": "zh-TW"}
    connection.request("POST", "/login/", iter([body]) if is_chunked else body, headers)
    response = connection.getresponse()
    assert (response.status, "zh-Hant" in response.read().decode()) == (413, True)


def test_requests_cannot_be_piled_up_on_one_connection(connect):
    piled = connect("GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n" * 20)
    assert piled.makefile("rb").read().count(b"200 OK") == 1


@pytest.mark.parametrize("limit", ["_SILENT_SECONDS", "_MOST_UNFINISHED_BYTES"])
def test_a_stalled_upload_is_dropped_for_its_silence_or_its_size(limit, monkeypatch):
    monkeypatch.setattr(web, limit, 1)
    listener, stop = socket.create_server(("127.0.0.1", 0)), threading.Event()
    with (
        ThreadPoolExecutor(1) as pool,
        socket.create_connection(listener.getsockname(), 20) as ours,
    ):
        ours.sendall(f"{head('/', 100)}xx".encode())
        server = web.WebServer(None, listener)
        pool.submit(server.serve_until, stop.is_set)
        try:
            assert ours.recv(1) == b""
        finally:
            stop.set()
            server.task_dispatcher.shutdown()


def test_several_processes_serve_and_a_dead_one_is_replaced(tmp_path):
    with programs.redis() as redis, Service(tmp_path, REDIS_URL=redis) as site:
        first = children(site.start("--web-only", processes=2).process.pid)
        os.kill(first[0], signal.SIGKILL)
        wait_until(lambda: len(set(children(site.process.pid)) - {first[0]}) == 2)

        def get(path):
            connection = http.client.HTTPConnection("127.0.0.1", site.port)
            connection.request("GET", path)
            return connection.getresponse()

        with ThreadPoolExecutor(4) as pool:
            assert {r.status for r in pool.map(get, ["/healthz?only=web"] * 20)} == {200}
        assert "No worker" in get("/healthz").read().decode()


@contextlib.contextmanager
def nginx(folder, site_port):
    """The sample, with only its ports and paths changed."""
    port, sample = programs.free_port(), SAMPLE.read_text()
    make = "req -x509 -newkey rsa:2048 -nodes -subj /CN=grade.example.edu"
    make += " -keyout privkey.pem -out fullchain.pem"
    command = [programs.program("openssl"), *make.split()]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    for theirs, ours in {
        ":8000;": f":{site_port};",
        "listen 80;": f"listen 127.0.0.1:{programs.free_port()};",
        "listen 443": f"listen 127.0.0.1:{port}",
        "/etc/ssl/eigengrade": str(folder),
    }.items():
        sample = sample.replace(theirs, ours)
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    paths = "".join(f"{kind}_temp_path {kind};" for kind in kinds)
    main = "daemon off; master_process off; pid nginx.pid; events {}"
    (folder / "nginx.conf").write_text(f"{main} http {{ access_log off; {paths}\n{sample}}}")
    command = [programs.program("nginx", "/usr/sbin/nginx"), "-p", folder, "-c", "nginx.conf"]
    with programs.running([*command, "-e", "stderr"], (folder / "nginx.pid").exists):
        yield port


def test_behind_the_nginx_sample_on_any_port_one_can_sign_in_and_upload(tmp_path):
    name = "grade.example.edu"
    with Service(tmp_path, EIGENGRADE_HTTPS=1, EIGENGRADE_ALLOWED_HOSTS=name) as site:
        form = sign_in_form(site.demo(students=1)["students"][0])
        with nginx(tmp_path, site.start().port) as port:
            trust = ssl.create_default_context(cafile=tmp_path / "fullchain.pem")
            trust.check_hostname = False

            def post(body):
                connection = http.client.HTTPSConnection("127.0.0.1", port, context=trust)
                address = {"Host": f"{name}:{port}", "Origin": f"https://{name}:{port}"}
                connection.request("POST", "/login/", body, FORM | address)
                return connection.getresponse()

            signed_in = post(form)
            assert (signed_in.status, signed_in.headers["Location"]) == (302, "/")
            assert "This is too large" in post(bytes(22 * 2**20)).read().decode()
