import json
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from carl_kiosk.net.sse import Garbled, Json, events

texts = st.text() | st.sampled_from(["Å\u2028\x85", "}\n\ndata: {", "[DONE]", "月🌙"])
values = st.recursive(
    texts | st.integers() | st.none(), lambda inner: st.lists(inner) | st.dictionaries(texts, inner)
)
objects = st.dictionaries(texts, values, max_size=3)


def read(*chunks):
    return [event.value for event in events(chunks)]


def written(value, style):
    line, lines = (json.dumps(value, ensure_ascii=False, indent=n) for n in (None, 2))
    return {
        "plain": f"data: {line}\n\n",
        "tight": f"data:{line}\n",
        "with fields": f": ping\n\nevent: message\nid: 1\ndata: {line}\n\n",
        "many lines": "".join(f"data: {each}\n" for each in lines.split("\n")) + "\n",
        "bare": f"{lines}\n",
    }[style]


styles = st.sampled_from(["plain", "tight", "with fields", "many lines", "bare"])


@given(st.lists(st.tuples(objects, styles), max_size=4), st.sampled_from(["\n", "\r\n"]), st.data())
def test_any_split_gives_the_same_events(sent, line_end, data):
    wire = "".join(written(*each) for each in sent).replace("\n", line_end).encode()
    cuts = [0, *sorted(data.draw(st.lists(st.integers(0, len(wire))))), len(wire)]
    expected = [value for value, _ in sent]
    assert read(*(wire[start:end] for start, end in pairwise(cuts))) == expected
    assert read(*(bytes([byte]) for byte in wire)) == expected


def test_an_event_does_not_wait_for_the_next_bytes():
    chunks = iter([b'data: {"a": 1}\r\n', b"\r\n"])
    assert next(events(chunks)).value == {"a": 1}
    assert list(chunks) == [b"\r\n"]


def test_the_last_line_needs_no_end():
    assert read(b'{\n  "error": 1\n}') == [{"error": 1}]


def test_the_habits_of_other_servers():
    wire = b'\xef\xbb\xbferror: {"code": 500}\n\ndata:\n\ndata: [DONE]\n\n'
    assert read(wire) == [{"error": {"code": 500}}]


@pytest.mark.parametrize("wire", [b'data: {"a": ', b"data: 7\n\n", b"<html>", b"[" * 100_000])
def test_what_is_not_an_object_is_garbled(wire):
    with pytest.raises(Garbled):
        read(wire)


def test_a_wrong_shape_reads_as_empty():
    value = Json.parse(r'{"list": 3, "count": "many", "text": "a\ud83d"}')
    assert not value["list"].first["deeper"]
    assert (value["count"].count, value["list"].text, value["text"].text) == (0, "", "a?")
