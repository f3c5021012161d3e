"""Runs untrusted Python: a warm parent per profile, a fork per run, a confined child.

The worker uses `pool` and `session`. The zygote runs `zygote`, and its children `confine`,
`child` and `loader`. The zygote loads this folder as a package of its own, so imports in it are
relative and never reach the rest of the project.
"""

from .errors import SandboxError
from .limits import Limits
from .loader import CELL_MARK, cell_heading
from .pool import Sandbox
from .profiles import PROFILES
from .replies import Loaded, Opaque, Raised, Reply, Value
from .session import Session

__all__ = [
    "CELL_MARK",
    "PROFILES",
    "Limits",
    "Loaded",
    "Opaque",
    "Raised",
    "Reply",
    "Sandbox",
    "SandboxError",
    "Session",
    "Value",
    "cell_heading",
]
