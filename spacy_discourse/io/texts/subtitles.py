"""SRT and WebVTT subtitles as running text: a sentence goes on from one cue to the next."""

import html
import re
from collections.abc import Iterator
from typing import NamedTuple

from ...core.document import Document
from ...core.errors import file_error
from .prose import Paragraphs
from .source import Source

# A silence this long after a sentence ends a paragraph.
_PAUSE_SECONDS = 4
_TIME = r"(?:(\d{1,4}):)?(\d{1,2}):(\d{1,2})(?:[.,:](\d{1,6}))?"
_TIMING = re.compile(rf"\s*{_TIME}\s*--?>\s*{_TIME}(?:\s+\S+:\S+)*\s*")
_BROKEN_TIMING = re.compile(r"\s*\d+:\d\S*\s*-->")
_VTT_BLOCK = re.compile(r"(WEBVTT|NOTE|STYLE|REGION)(\s|\Z)")
_VOICE = re.compile(r"<v[.\s]([^<>]*)>")
# Only the formats' own tags: "a < b" and "{1, 2}" are words.
_TAG = re.compile(
    r"<rt>[^<>]*</rt>|</?(?:[ibusc]|ruby)(?:\.[\w.-]+)?>|</?(?:font|span|v|lang)(?:[.\s][^<>]*)?>"
    r"|<\d[\d:.]+>|\{\\[^{}]*\}|\{y:[ibu]\}|\{/?[ibu]\}",
    re.IGNORECASE,
)
_LINE_BREAK = re.compile(r"\n|\\N|<br ?/?>")
_SOUND = re.compile(r"\[[^\[\]]*\]|[♪♫]")
_SENTENCE_END = re.compile(r"""[.!?。！？]["'”’)]*\Z""")


class _Cue(NamedTuple):
    start: float
    end: float
    lines: list[str]


def read(source: Source) -> Iterator[Document]:
    """The cues as one document, with the time of each as a location."""
    paragraphs, last, voice = Paragraphs(), _Cue(0, 0, []), None
    for cue in _cues(source.text(), source.name):
        lines = [(_VOICE.findall(line), _words(line)) for line in _LINE_BREAK.split("\n".join(cue.lines))]
        if not (lines := [(voices, words) for voices, words in lines if words]):
            continue
        cue = cue._replace(lines=[words for _, words in lines])
        if cue.start - last.end >= _PAUSE_SECONDS and last.lines and _SENTENCE_END.search(last.lines[-1]):
            paragraphs.end()
        minutes, seconds = divmod(int(cue.start), 60)
        paragraphs.locate(f"{minutes // 60:02}:{minutes % 60:02}:{seconds:02}")
        for voices, words in lines[_repeated_lines(last, cue) :]:
            if voices and voices[0] != voice:
                paragraphs.end()
                voice = voices[0]
            paragraphs.add(f" {words}")
        last = cue
    yield paragraphs.document(source.id)


def _cues(text: str, source: str) -> list[_Cue]:
    is_vtt = text.lstrip().startswith("WEBVTT")
    cues, before, is_comment = [_Cue(0, 0, [])], "", False
    for number, line in enumerate(re.split(r"\r*\n|\r", text), 1):
        line = line.lstrip("\ufeff")  # Files joined by `cat` keep their marks.
        if timing := _TIMING.fullmatch(line):
            _drop_identifier(cues[-1].lines, len(cues), is_vtt)
            cues.append(_Cue(_seconds(*timing.groups()[:4]), _seconds(*timing.groups()[4:]), []))
            is_comment = False
        elif _BROKEN_TIMING.match(line):
            raise file_error(source, "this is no time stamp like 00:00:01,000 --> 00:00:03,000", number)
        else:
            opens_comment = is_vtt and not before.strip() and bool(_VTT_BLOCK.match(line.lstrip()))
            is_comment = opens_comment or (is_comment and bool(line.strip()))
            cues[-1].lines.append("" if is_comment else line.strip())
        before = line
    if len(cues) == 1 and any(cues[0].lines):
        raise file_error(
            source, "there is no time stamp like 00:00:01,000 --> 00:00:03,000 in these subtitles"
        )
    return cues


def _drop_identifier(lines: list[str], number: int, is_vtt: bool) -> None:
    """The line above a time stamp may name its cue, or be the last words of the cue before."""
    filled = [index for index, line in enumerate(lines) if line]
    if not filled:
        return
    last = filled[-1]
    stands_alone = not lines[last - 1] if last else number == 1
    names_cue = last == len(lines) - 1 if is_vtt else lines[last].isdigit()
    if (stands_alone and names_cue) or (lines[last] == str(number) and last == len(lines) - 1):
        del lines[last]


def _seconds(hours: str | None, minutes: str, seconds: str, fraction: str | None) -> float:
    return 3600 * int(hours or 0) + 60 * int(minutes) + float(f"{seconds}.{fraction or 0}")


def _words(line: str) -> str:
    return " ".join(_SOUND.sub("", html.unescape(_TAG.sub("", line))).split())


def _repeated_lines(last: _Cue, cue: _Cue) -> int:
    """Live captions scroll: a cue starts with the last lines of the one before, or briefly holds them."""
    is_scrolling = max(len(last.lines), len(cue.lines)) > 1 or min(c.end - c.start for c in (last, cue)) < 0.1
    if cue.start > last.end + 0.1 or not is_scrolling:
        return 0
    counts = range(min(len(last.lines), len(cue.lines), 4), 0, -1)
    return next((count for count in counts if last.lines[-count:] == cue.lines[:count]), 0)
