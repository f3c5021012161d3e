"""What a child answers when its job is a lab."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .. import wire
from ..one_file.syntax import Malformed
from .authoring import AuthorsFile
from .messages import as_buffers, from_buffers
from .running import Notebook

Receive = Callable[[], tuple[wire.Header, list[np.ndarray]]]


def serve_lab(
    role: str, job: dict[str, Any], receive: Receive, write: Callable[[bytes], None]
) -> None:
    def send(body: dict[str, Any]) -> None:
        write(wire.pack({"kind": "lab"}, as_buffers(body)))

    if role == "student":
        notebook = Notebook(job)
        send(notebook.written_out())
        return send(notebook.run())
    file, request = None, job
    while True:
        try:
            file = file or AuthorsFile(job)
            send(file.answer(request))
        except Malformed as fault:
            send({"fault": fault.key, "line": fault.line, "params": fault.params})
        request = from_buffers(receive()[1])
