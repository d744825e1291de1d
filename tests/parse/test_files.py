import io
import random
from pathlib import Path

import pytest

from spacy_discourse.errors import DiscourseError
from spacy_discourse.files import atomic_path, decode, file_ids, read_stream, stream_lines

TEXT = "The café closed — “for good”.\r\nSo we left.\n"
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]


def stream(data):
    return io.BufferedReader(io.BytesIO(data))


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_each_encoding_gives_the_text_whole_or_by_lines(encoding):
    assert decode(TEXT.encode(encoding), "f") == TEXT
    assert list(stream_lines(stream(TEXT.encode(encoding)), "f", 100)) == TEXT.splitlines(keepends=True)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"%PDF-1.7\nplain letters", "a PDF"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "an image"),
        (b"\xff\xd8\xff\xe1 a photo", "an image"),
        (b"PK\3\4word/document.xml", "office document"),
        (b"{\\rtf1\\ansi Hello}", "office document"),
        (b"\x1f\x8b\x08", "compressed"),
        (b"abc\0defg", "binary"),
        (b"\1\0\2\0\3\0\4\0", "binary"),
        (bytes(64), "binary"),
        (random.Random(0).randbytes(5000), "binary"),
        ("Мы ушли, потому что шёл дождь.".encode("cp1251"), "save it as UTF-8"),
        ("“One”\n“two”".encode()[:-1], "line 2: the text is not valid UTF-8"),
        (TEXT.encode("utf-16")[:-1], "not valid"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_not_text_is_refused_with_its_cause(data, cause):
    with pytest.raises(DiscourseError, match=f"^thing.*{cause}"):
        decode(data, "thing")


def test_a_stray_zero_does_not_make_text_binary():
    text = TEXT * 3 + "\0" + TEXT
    assert decode(text.encode(), "f") == text


def test_a_binary_file_is_refused_unread():
    source = stream(b"%PDF-" + bytes(10**6))
    with pytest.raises(DiscourseError):
        read_stream(source, "f")
    assert source.raw.tell() < 10**6 / 2


def test_limits_are_named():
    assert len(read_stream(stream(b"a" * 10**6), "f", 10**6)) == 10**6
    with pytest.raises(DiscourseError, match="over the limit of 1 MB"):
        read_stream(stream(b"a" * (10**6 + 1)), "f", 10**6)
    with pytest.raises(DiscourseError, match="line 2: the line is over the limit of 5"):
        list(stream_lines(stream(b"abc\nabcdefg\n"), "f", 5))


def test_ids_are_stems_unless_those_collide():
    paths = map(Path, ["x/a.txt", "x/b.txt", "x/b.md", "x/p/c.txt", "x/q/c.txt"])
    assert file_ids(list(paths)) == ["a", "b.txt", "b.md", "p/c.txt", "q/c.txt"]


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    target = tmp_path / "out.txt"
    target.write_text("old")
    with pytest.raises(KeyboardInterrupt), atomic_path(target) as scratch:
        scratch.write_text("half")
        raise KeyboardInterrupt
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
