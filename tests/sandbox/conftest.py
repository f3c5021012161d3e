import textwrap

import pytest

from grader.sandbox import Limits

DEFAULTS = Limits()


@pytest.fixture
def run(sandbox):
    """Call a function with this body, once, in a child of its own."""

    def run(body, *args, profile="scratch", limits=DEFAULTS):
        source = "def f(*args):\n" + textwrap.indent(textwrap.dedent(body), "    ")
        with sandbox.open(profile, limits) as session:
            loaded = session.load(source, "f", parts=1, seed=0, printing=True)
            assert loaded.outcome == "ready", loaded
            [reply] = session.calls([args])
            return reply

    return run
