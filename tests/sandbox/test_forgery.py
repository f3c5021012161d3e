"""A child can write any bytes to its pipe. The worker must believe none of them."""

import io
import json
import pickle
import struct

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from grader.sandbox import replies, wire
from grader.sandbox.errors import Garbled

FORGE = """
import os
for descriptor in range(3, 256):
    try:
        for _ in range(args[1]): os.write(descriptor, bytes.fromhex(args[0]))
    except OSError: pass
"""


def frame(header, payload=b""):
    text = header if isinstance(header, bytes) else json.dumps({"arrays": []} | header).encode()
    return struct.pack("<II", len(text), len(payload)) + text + payload


RETURNED = {"kind": "returned", "parts": [{}]}
FORGERIES = {
    "text": b"PASSED 100%\n",
    "a verdict": frame({"kind": "passed", "score": 1}),
    "a pickle": frame(pickle.dumps({"kind": "returned"})),
    "a huge length": struct.pack("<II", 10, 2**32 - 1),
    "deep nesting": frame(b"[" * 20_000),
    "an object array": frame(RETURNED | {"arrays": [["object", [1]]]}, bytes(8)),
    "a shape without its data": frame(RETURNED | {"arrays": [["float64", [10**4, 10**4]]]}),
    "a negative shape": frame(RETURNED | {"arrays": [["float64", [-1]]]}, bytes(8)),
    "a part without its array": frame(RETURNED),
    "a late note": frame({"kind": "ready", "notes": []}),
    "empty prints": frame({"kind": "print", "text": ""}),
}


@pytest.mark.parametrize("forgery", FORGERIES)
def test_a_forgery_is_garbled(forgery, run):
    assert run(FORGE, FORGERIES[forgery].hex(), 1).outcome == "garbled"


def test_forged_prints_are_capped_too(run):
    reply = run(FORGE, frame({"kind": "print", "text": "x" * 1000}).hex(), 500)
    assert (reply.outcome, len(reply.printed)) == ("garbled", 64 * 1024)


def test_text_that_no_database_holds_is_replaced(run):
    assert run(r"raise ValueError('a\0b\ud800')").error.message == "a\ufffdb?"


json_values = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.sampled_from(["float64", "none", ""]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["why", "type", "message", "lines", "matrix"]), inner)
    ),
    max_leaves=8,
)


@given(
    kind=st.sampled_from(["returned", "raised", "ready", "syntax", "timeout"]),
    fields=st.dictionaries(
        st.sampled_from(["arrays", "parts", "error", "notes", "kind"]), json_values
    ),
    payload=st.sampled_from([b"", bytes(8)]),
)
def test_any_header_is_read_or_garbled(kind, fields, payload):
    stream = io.BytesIO(frame({"kind": kind} | fields, payload))
    try:
        header, values = wire.unpack(stream.read, 2**16, 2**16)
        reads_as_load = kind in ("ready", "syntax")
        read = (
            replies.read_loaded(header, "")
            if reads_as_load
            else replies.read_reply(header, values, "")
        )
    except Garbled:
        return
    assert read.outcome == header["kind"]


@given(
    arrays.arrays(
        st.sampled_from(["f4", ">f8", "i1", "u4", "?", "c16"]),
        arrays.array_shapes(min_dims=0, min_side=0),
    )
)
def test_arrays_cross_the_wire_unchanged(array):
    _, [received] = wire.unpack(io.BytesIO(wire.pack({}, [array.T])).read, 2**16, 2**16)
    assert np.array_equal(received, array.T, equal_nan=True)
