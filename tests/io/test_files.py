import io
import random
from pathlib import Path

import pytest

from spacy_discourse.core.errors import DiscourseError
from spacy_discourse.io.files import atomic_path, decode, file_ids, read_stream, stream_lines

TEXT = "The café closed — “for good”.\r\nSo we left.\n"
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]


def stream(data):
    return io.BufferedReader(io.BytesIO(data))


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_each_encoding_gives_the_text_whole_or_by_lines(encoding):
    assert decode(TEXT.encode(encoding), "f") == TEXT
    assert list(stream_lines(stream(TEXT.encode(encoding)), "f")) == TEXT.splitlines(keepends=True)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Wyszliśmy wcześniej, ponieważ było już późno i padał śnieg.", "cp1250"),
        ("Yağmur yağdığı için dışarı çıkmadık, evde kaldık.", "cp1254"),
        ("Wir blieben zu Hause, weil es draußen stürmte.", "mac-roman"),
        ("Мы ушли, потому что шёл дождь.", "cp1251"),
        ("因为下雨了,所以我们没有去公园。", "gb18030"),
    ],
)
def test_another_encoding_is_read_with_a_warning_or_by_name_without(text, encoding, recwarn):
    assert decode(text.encode(encoding), "f", encoding) == text and not recwarn
    with pytest.warns(UserWarning, match=f"f: .* read as {encoding}"):
        assert decode(text.encode(encoding), "f") == text


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        "Não fomos à praia porque choveu.",
        "We didn’t go because it rained.",
        "BMW left because Zoë did.",
        "OTTO left.",
        "\x1b[1mBold\x1b[0m\x1a",
        "~{ab~} +AGE-",
        "We left because it rained.\n" * 20_000 + "The café closed.\n",
        "",
    ],
    ids=lambda text: repr(text[:12]),
)
def test_western_text_is_read_and_only_a_guess_is_warned_of(text, encoding, recwarn):
    assert decode(text.encode(encoding), "f") == text
    assert len(recwarn) == (encoding == "cp1252" and not text.isascii())


def test_joined_files_keep_their_own_encodings():
    assert decode(TEXT.encode() + TEXT.encode("cp1252") + TEXT.encode(), "f") == TEXT * 3


@pytest.mark.parametrize("saved_as", ["utf-8-sig", "utf-16"])
def test_a_byte_order_mark_overrules_the_named_encoding(saved_as):
    assert decode(TEXT.encode(saved_as), "f", "cp1250") == TEXT


def test_a_named_encoding_that_does_not_fit_is_an_error():
    with pytest.raises(DiscourseError, match="f, line 2: the text is damaged, or in another encoding"):
        decode("One.\nZoë".encode("cp1252"), "f", "utf-8")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"%PDF-1.7\nplain letters", "application/pdf"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "image/png"),
        (b"\xff\xd8\xff\xe1 a photo", "image/jpeg"),
        (b"PK\3\4\x14\0\0\0", "zip"),
        (b"\x1f\x8b\x08", "gzip"),
        (b"abc\0defg", "binary"),
        (b"\1\0\2\0\3\0\4\0", "binary"),
        (bytes(64), "binary"),
        (random.Random(0).randbytes(5000), "binary"),
        ("“One”\n“two”".encode()[:-1], "line 2: the text is damaged"),
        ("One.\n“Zoë” ".encode() + b"\xff left.\n", "line 2: the text is damaged"),
        (TEXT.encode("utf-16")[:-1], "damaged"),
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
    assert len(read_stream(stream(b"a\n" * 500), "f", longest=1000)) == 1000
    with pytest.raises(DiscourseError, match="the text is over the limit of 1,000"):
        read_stream(stream(b"a\n" * 501), "f", longest=1000)
    with pytest.raises(DiscourseError, match="a line is over the limit of 5"):
        list(stream_lines(stream(b"abc\nabcdefg\n"), "f", longest=5))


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
