"""docker-compose.yml: as Compose reads it, and with its services run as plain processes."""

import json
import re
import shutil
import subprocess
import urllib.error
import urllib.request
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest
import yaml
from prometheus_client.parser import text_string_to_metric_families

from eigengrade.chapters.library import BUNDLED
from tests.support.service import clean_environment, eigengrade, wait_until
from tests.support.sources import PCA, pca_that_first
from tests.support.stack import COMPOSE, Stack

ENDLESS = pca_that_first("while True: pass")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stack")
    (copy := folder / "chapter").mkdir()
    topic = BUNDLED / "unsupervised/cluster-validation"
    for key in ("silhouette", "adjusted-rand"):  # Without their links to other topics.
        texts = shutil.copytree(topic / key, copy / "topic" / key) / "exercise.toml"
        texts.write_text(re.sub(r"(?m)^misconception = .*", "", texts.read_text()))
    shutil.copy(topic / "topic.toml", copy / "topic")
    cases = (BUNDLED / "unsupervised/chapter.toml").read_text().partition("[cases]")[2]
    manifest = "format = 1\ntopics = ['topic']\ntitle = {en = 'C', zh-hant = 'C'}\n[cases]"
    (copy / "chapter.toml").write_text(manifest + cases)
    variables = {"WORKERS": 1, "EIGENGRADE_LEASE_SECONDS": 5, "EIGENGRADE_CONTENT_DIRS": copy}
    with Stack(folder, **variables) as site:
        made = site.start().demo(students=12)
        site.course, site.students = made["course"], made["students"]
        yield site


def metrics(site):
    headers = {"Authorization": f"Bearer {site.secret('metrics')}"}
    with urllib.request.urlopen(urllib.request.Request(f"{site.url}/metrics", None, headers)) as r:
        families = text_string_to_metric_families(r.read().decode())
    return {(s.name, *s.labels.values()): s.value for f in families for s in f.samples}


def test_compose_accepts_the_file_and_passes_every_setting_on(tmp_path):
    places = [COMPOSE.with_name(".venv-compose") / "bin", "/usr/libexec/docker/cli-plugins"]
    if not (compose := shutil.which("docker-compose", path=":".join(map(str, places)))):
        pytest.skip("Docker Compose is not installed")
    command = [compose, "--file", shutil.copy(COMPOSE, tmp_path), "config"]

    def services():
        return yaml.safe_load(subprocess.check_output(command, env=clean_environment()))["services"]

    assert services()["worker"]["scale"] == 2
    given = {"DATABASE_URL": "postgres://db.test/a", "REDIS_URL": "redis://cache.test"}
    given |= {"EIGENGRADE_METRICS_TOKEN": "sesame", "EMAIL_URL_FILE": "/run/mail"}
    (tmp_path / ".env").write_text("".join(f"{name}={value}\n" for name, value in given.items()))
    assert services()["web"]["environment"].items() >= given.items()


def test_no_service_is_privileged():
    services = yaml.safe_load(COMPOSE.read_text())["services"]
    assert set(services) == {"secrets", "postgres", "redis", "sandbox", "web", "worker", "sweep"}
    for name, service in services.items():
        assert service["user"].partition(":")[0] not in ("0", "root")
        assert (service["cap_drop"], service.get("privileged")) == (["ALL"], None)
        assert "docker.sock" not in str(service)
        keeps_running = name not in ("secrets", "sandbox")
        assert ("healthcheck" in service, "ports" in service) == (keeps_running, name == "web")


def test_no_image_is_left_to_make_a_nameless_volume():
    declared = {"postgres:17": "/var/lib/postgresql/data", "redis:7": "/data"}
    for service in yaml.safe_load(COMPOSE.read_text())["services"].values():
        if "image" in service:
            named = [volume.split(":")[1] for volume in service["volumes"]]
            assert declared[service["image"]] in [*named, *service.get("tmpfs", [])]


@pytest.mark.stack
def test_a_worker_with_other_content_leaves_the_job_until_the_web_has_it_too(site):
    moved = "Course.objects.update(chapter='{}')"
    eigengrade("shell", "-c", moved.format("chapter"), **site.settings)
    path = site.folder / "chapter/topic/silhouette/exercise.py"
    path.write_text(path.read_text().replace("apart=0.7", "apart=0.75"))
    site.down("worker-1")
    site.up("worker-1")
    client = site.client(site.students[0])
    sent = client.submit(site.course, "silhouette", "x = 1", wait=3)
    assert (sent["status"], sent["place"]) == ("queued", 1)
    assert client.submit(site.course, "adjusted-rand", "x = 1")["status"] == "failed"
    now = metrics(site)
    assert (now["eigengrade_queue_depth", "fast"], now["eigengrade_processes", "worker"]) == (1, 0)
    assert now["eigengrade_oldest_job_seconds", "fast"] > 3
    assert '"exercises": ["chapter/silhouette"]' in site.log
    site.down("web")
    site.up("web")
    assert site.client(site.students[0]).verdict(sent)["status"] == "failed"
    eigengrade("shell", "-c", moved.format("unsupervised"), **site.settings)


@pytest.mark.stack
def test_a_flood_of_endless_loops_is_refused_and_waits_behind_the_class(site):
    route, flooder = f"courses/{site.course}/exercises/pca/submissions/", site.students[1]

    def flood(_):
        return site.client(flooder).request("POST", route, {"code": ENDLESS})

    with ThreadPoolExecutor(16) as pool:
        answers = list(pool.map(flood, range(30)))
    assert sorted(status for status, _ in answers) == [201] * 10 + [429] * 20
    for student in site.students[2:]:
        assert site.client(student).submit(site.course, "pca", PCA)["status"] == "passed"
    slow = pca_that_first("if k == 6: __import__('time').sleep(6)")  # Longer than the lease, too.
    assert site.client(site.students[2]).submit(site.course, "pca", slow)["status"] == "passed"
    assert metrics(site)["eigengrade_queue_depth", "slow"] >= 5
    assert site.query("SELECT max(tries) FROM exercises_evaluation") == [(1,)]


@pytest.mark.stack
def test_those_who_wait_leave_threads_for_everyone_else(site):
    assert site.down("worker-1") == 0
    assert site.query("SELECT count(*) FROM exercises_evaluation WHERE status = 'running'") == [
        (0,)
    ]
    sent = [
        (s, site.client(s).submit(site.course, "pve", "x = 1", wait=0)) for s in site.students[2:]
    ]
    with ThreadPoolExecutor(60) as pool:
        waits = [pool.submit(site.client(s).verdict, one, 60) for s, one in sent * 6]
        wait_until(lambda: sum(wait.done() for wait in waits) == 60 - 24)
        assert site.client(site.students[0]).call("GET", "me/")
        site.up("worker-1")
    assert sum(wait.result()["status"] == "failed" for wait in waits) == 24


@pytest.mark.stack
def test_metrics_need_the_token_and_logs_hold_no_code_or_secret(site):
    with pytest.raises(urllib.error.HTTPError, match="401"):
        urllib.request.urlopen(f"{site.url}/metrics")
    site.client(site.students[0]).submit(
        site.course, "pca", "CANARY = 1; raise Exception('CANARY')"
    )
    assert 0 < metrics(site)["eigengrade_verdict_seconds", "0.5"] < 60
    lines = [json.loads(line) for line in (site.folder / "worker-1.log").read_text().splitlines()]
    assert "failed" in {line.get("status") for line in lines}
    secrets = [*map(site.secret, ("postgres", "redis", "metrics")), site.students[0]["token"]]
    assert [word for word in ("CANARY", *secrets) if word in site.log] == []


@pytest.mark.stack
def test_a_failed_statement_and_its_row_stay_out_of_the_databases_log(site):
    with pytest.raises(psycopg.errors.NotNullViolation, match="CANARY"):
        site.query("INSERT INTO exercises_submission (code) VALUES ('CANARY')")
    wait_until(lambda: "violates not-null constraint" in site.log)
    assert "CANARY" not in site.log
