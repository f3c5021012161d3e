"""A starter notebook in a real Jupyter kernel, against a real server."""

import re
import urllib.request
from http.cookiejar import CookieJar
from urllib.parse import urlencode

import nbformat
import pytest
from jupyter_client.manager import start_new_kernel

from tests.support.labs import ARRESTS, cells_of
from tests.support.service import Service
from tests.support.sources import PCA, UNCENTERED


class Student:
    """With a kernel, and a browser in which they approve any code that it shows."""

    def __init__(self, service, account, course, kernel):
        self._service, self._account, self._course, self._kernel = service, account, course, kernel
        self._browser = urllib.request.build_opener(urllib.request.HTTPCookieProcessor(CookieJar()))
        self._post("/login/", username=account["username"], password=account["password"])
        self.shown, self.approvals = [], 0

    def open(self, route):
        address = f"{self._service.url}/api/v1/courses/{self._course}/{route}"
        headers = {"Authorization": f"Bearer {self._account['token']}"}
        with urllib.request.urlopen(urllib.request.Request(address, headers=headers)) as response:
            notebook = nbformat.reads(response.read().decode(), 4)
        for cell in (cell for cell in notebook.cells if cell.cell_type == "code"):
            self.run(cell.source, cell.id)

    def run(self, code, cell=None):
        """As JupyterLab sends it. Gives what the cell shows in the end."""
        content = {"code": code, "silent": False, "store_history": True, "allow_stdin": False}
        request = self._kernel.session.msg("execute_request", content, metadata={"cellId": cell})
        self._kernel.shell_channel.send(request)
        last = {}
        while True:
            message = self._kernel.get_iopub_msg(timeout=120)
            content = message["content"]
            if message["parent_header"].get("msg_id") != request["header"]["msg_id"]:
                continue
            assert message["msg_type"] != "error", content
            if content.get("execution_state") == "idle":
                return last
            self.shown.append(last := content.get("data", last))
            if asked := re.search(
                r"type the code (\S+)", content.get("data", {}).get("text/plain", "")
            ):
                self._post("/connect/", code=asked[1])
                self.approvals += 1

    def submissions(self, slug):
        route = f"courses/{self._course}/exercises/{slug}/submissions/"
        return self._service.client(self._account).call("GET", route)["results"]

    def _post(self, path, **fields):
        page = self._browser.open(self._service.url + path).read().decode()
        fields["csrfmiddlewaretoken"] = re.search(r'csrfmiddlewaretoken" value="(\w+)', page)[1]
        self._browser.open(self._service.url + path, urlencode(fields).encode()).close()


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Service(tmp_path_factory.mktemp("kernel")) as service:
        demo = service.demo()
        yield service.start(), demo


@pytest.fixture
def student(site, tmp_path, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    monkeypatch.setenv("JUPYTER_RUNTIME_DIR", str(tmp_path))
    service, demo = site
    manager, kernel = start_new_kernel(cwd=str(tmp_path))
    yield Student(service, demo["students"].pop(), demo["course"], kernel)
    kernel.stop_channels()
    manager.shutdown_kernel(now=True)


def test_an_exercise_is_checked_mended_and_submitted_from_its_cells(student):
    student.open("exercises/pca/notebook/")
    assert "no work in this notebook" in student.run("check()")["text/plain"]
    student.run(UNCENTERED, "cell-3")
    student.run("json = time = html = None  # Names that the helper uses too.")
    verdict = student.run("check()")
    assert "not-centered" in verdict["text/plain"]
    assert verdict["text/html"].count("data:image/svg+xml") == 2
    assert student.submissions("pca") == []

    student.run(PCA, "cell-3")
    for _ in range(2):
        assert "Counts for" in student.run("submit()")["text/html"]
    [only] = student.submissions("pca")
    assert (only["status"], only["code"].count("def pca(")) == ("passed", 1)
    assert student.approvals == 1
    assert "egn_" not in str(student.shown) + str(student.run("repr(globals())"))


def test_a_lab_is_graded_as_the_kernel_has_it_whatever_the_order_of_its_runs(student):
    student.open("labs/usarrests-pca/notebook/")
    cells = {f"cell-{3 + 2 * place}": code for place, code in enumerate(cells_of(ARRESTS))}
    student.run(cells.pop("cell-3"), "cell-3")
    student.run(
        "# [lab usarrests-pca] scaled\nscaled = (arrests - arrests.mean()).values", "cell-5"
    )
    for cell, code in [*cells.items()][1:]:
        student.run(code, cell)
    assert "centered, but not scaled" in student.run("check()")["text/html"]

    student.run(cells["cell-5"], "cell-5")  # Mended, and the cells below have not been run again.
    assert "Fit to" in student.run("check()")["text/plain"]
    for cell, code in cells.items():
        student.run(code, cell)
    typed = student.run("extreme_state")["text/plain"]  # The kernel has the server's sample.
    student.run(f"# [lab usarrests-pca] extreme_state\nextreme_state = {typed}", "cell-13")
    assert student.run("submit()")["text/html"].count("<img") == 2
    [only] = student.submissions("usarrests-pca")
    assert (only["status"], only["code"].count("PCA().fit")) == ("passed", 1)
