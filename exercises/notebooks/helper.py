"""check() and submit(). This runs in the student's own kernel, with nothing installed.

It sends the cells that have been run to the course's server, and nothing else. The token that it
gets is only ever in memory.
"""

from __future__ import annotations

import ast
import base64
import gzip
import html
import http.client
import importlib
import io
import json
import re
import time
import urllib.error
import urllib.request
from typing import Any


class Refused(Exception):
    def __init__(self, message: str, status: int = 0) -> None:
        super().__init__(message)
        self.status = status


class History:
    """The cells that made the kernel what it is, without the runs that later ones replaced."""

    def __init__(self, shell: Any) -> None:
        self.shell = shell
        self.runs = [(code, code) for code in shell.history_manager.input_hist_raw[:-1]]
        shell.events.register("pre_run_cell", self.begin)
        shell.events.register("post_run_cell", self.end)

    def begin(self, info: Any) -> None:
        mark = re.match(r"# \[lab .*", info.raw_cell)
        cell = getattr(info, "cell_id", None) or (mark[0] if mark else info.raw_cell)
        self.runs.append((cell, info.raw_cell))

    def end(self, result: Any) -> None:
        if self.runs and isinstance(getattr(result, "error_in_exec", None), KeyboardInterrupt):
            self.runs.pop()

    def cells(self, but: str) -> list[str]:
        kept: list[str] = []
        needed: set[str] = set()
        seen = set()
        for cell, code in reversed(self.runs):
            try:
                reads, binds = names_in(ast.parse(self.shell.transform_cell(code)))
            except SyntaxError:  # It never ran.
                continue
            if but not in code and (cell not in seen or binds & needed):
                kept.append(code)
                needed = needed - binds | reads
            seen.add(cell)
        return kept[::-1]


def names_in(tree: ast.AST) -> tuple[set[str], set[str]]:
    """Those that it reads before it has bound them, and those that it binds."""
    reads: set[str] = set()
    binds: set[str] = set()

    def visit(node: Any) -> None:
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
            reads.update({node.id} - binds)
        elif isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Name):
            reads.update({node.target.id} - binds)
        bound = getattr(node, "asname", None) or getattr(node, "name", None)
        binds.update([bound] if isinstance(bound, str) else [])
        children = list(ast.iter_child_nodes(node))
        for child in children[::-1] if isinstance(node, ast.Assign) else children:
            visit(child)
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            binds.add(node.id)

    visit(tree)
    return reads, binds


class Client:
    def __init__(self, shell: Any, settings: dict[str, Any], earlier: Client | None) -> None:
        self.settings, self.words = settings, settings["words"]
        self.history: History = earlier.history if earlier else History(shell)
        self._token: str = earlier._token if earlier and earlier.settings == settings else ""

    def check(self, *problems: str) -> None:
        """Run your work on the server and show the verdict. It counts for nothing."""
        self._hand_in("check", problems, "default")

    def submit(self, *problems: str, assignment: str | None = "default") -> None:
        """Hand your work in. With assignment=None, it is practice."""
        self._hand_in("submit", problems, assignment)

    def _hand_in(self, action: str, problems: tuple[str, ...], assignment: str | None) -> None:
        cells = self.history.cells(but=self.settings["setup"])
        body = {"action": action, "problems": problems or self.settings["problems"]}
        body["cells"] = cells
        assignment = self.settings["assignment"] if assignment == "default" else assignment
        if assignment != "default":
            body["assignment"] = assignment
        place = show(None, self.words["sending"])
        try:
            self._connect(place)
            results = self._request("", body)["results"]
            for number, result in enumerate(results):
                while result["is_pending"]:
                    show(place, *joined(results))
                    result = results[number] = self._request(f"results/{result['id']}/?wait=10")
                    time.sleep(0.3 * result["is_pending"])
            show(place, *joined(results))
        except Refused as refusal:
            show(place, str(refusal))

    def _connect(self, place: Any) -> None:
        if self._is_connected():
            return
        self._token = ""
        offer = self._request("connections/", {})
        self._token, until = offer["token"], time.monotonic() + offer["seconds"]
        link = '<a href="{0}" target="_blank">{0}</a>'.format(html.escape(offer["address"]))
        code = f'<b style="font-size: 1.5em">{html.escape(offer["code"])}</b>'
        asking = self.words["approve"]
        show(place, asking % offer, html.escape(asking) % {"address": link, "code": code})
        while not self._is_connected():
            if time.monotonic() > until:
                raise Refused(self.words["expired"])
            time.sleep(1)
        show(place, self.words["sending"])

    def _is_connected(self) -> bool:
        try:
            return bool(self._token and self._request(""))
        except Refused as refusal:
            if refusal.status != 401:
                raise
            return False

    def _request(self, path: str, body: Any = None) -> Any:
        """Tries again while the network fails. The server takes the same work only once."""
        headers = {"Accept-Language": self.settings["language"], "Content-Type": "application/json"}
        data = None if body is None else json.dumps(body).encode()
        request = urllib.request.Request(self.settings["address"] + path, data, headers)
        if self._token:
            request.add_unredirected_header("Authorization", f"Bearer {self._token}")
        for pause in (1, 2, 4, 8, 0):
            try:
                with urllib.request.urlopen(request, timeout=40) as response:
                    return json.load(response)
            except urllib.error.HTTPError as error:
                if error.code < 500 and "json" in error.headers.get("Content-Type", ""):
                    raise Refused(json.load(error)["error"]["message"], error.code) from None
            except (OSError, ValueError, http.client.HTTPException):
                pass
            time.sleep(pause)
        raise Refused(self.words["unreachable"])


def start(shell: Any, settings: dict[str, Any]) -> tuple[Any, Any]:
    """If the first cell is run again, the history and the connection stay."""
    client = globals()["client"] = Client(shell, settings, globals().get("client"))
    return client.check, client.submit


def joined(results: list[Any]) -> tuple[str, str]:
    return "\n\n".join(each["text"] for each in results), "".join(each["html"] for each in results)


def show(place: Any, text: str, markup: str = "") -> Any:
    bundle = {"text/plain": text, "text/html": markup or f"<p>{html.escape(text)}</p>"}
    if place:
        return place.update(bundle, raw=True)
    return importlib.import_module("IPython.display").display(bundle, raw=True, display_id=True)


def table(packed: str, is_series: bool) -> Any:
    read, text = (
        importlib.import_module("pandas").read_csv,
        gzip.decompress(base64.b64decode(packed)),
    )
    frame = read(io.BytesIO(text), index_col=0, float_precision="round_trip")
    return frame.iloc[:, 0] if is_series else frame
