import os

import pytest

from carl_kiosk.config.textfile import lines_of, read_lines

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("text", ["£", "é", "£5", "20°C ½", "place = Zürich", "Zoë – “so” €4…"])
def test_a_short_file_is_read_as_it_was_typed(tmp_path, encoding, text):
    (tmp_path / "a").write_bytes(text.encode(encoding))
    assert list(read_lines(tmp_path / "a")) == [text]


def test_joined_files_keep_their_own_encodings(tmp_path, caplog):
    parts = [("ok\n" * 5000, "ascii"), ("£5\n", "cp1252"), ("\né\n", "utf-8-sig")]
    (tmp_path / "a").write_bytes(b"".join(text.encode(encoding) for text, encoding in parts))
    assert list(read_lines(tmp_path / "a"))[-4:] == ["ok", "£5", "", "é"]
    assert not caplog.records


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_a_line_from_a_pipe_is_given_before_the_next_is_written(encoding):
    reading, writing = os.pipe()
    with os.fdopen(reading, "rb") as source, os.fdopen(writing, "w", encoding=encoding) as sink:
        lines = lines_of(source, "The pipe")
        for text in ("A: Hello", "B: It’s £5"):
            print(text, file=sink, flush=True)
            assert next(lines) == text
