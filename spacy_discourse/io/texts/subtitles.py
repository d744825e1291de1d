"""Subtitles as running text: a sentence goes on from one cue to the next."""

import html
import re
from collections.abc import Iterable
from typing import NamedTuple

from ...core.errors import DiscourseError, import_extra

# A silence this long after a sentence ends a paragraph.
_PAUSE_SECONDS = 4
_SOUND = re.compile(r"\[[^\[\]]*\]|[♪♫]")
_SENTENCE_END = re.compile(r"""[.!?。！？]["'”’)]*\Z""")


class Cue(NamedTuple):
    start: float
    end: float
    text: str
    voice: str | None = None


def srt_text(source: str) -> str:
    events = import_extra("pysubs2", "documents").SSAFile.from_string(_with_line_feeds(source), "srt")
    if source.strip() and not events:
        raise DiscourseError("there is no time stamp like 00:00:01,000 --> 00:00:03,000 in these subtitles")
    return _running_text(Cue(e.start / 1000, e.end / 1000, html.unescape(e.plaintext)) for e in events)


def vtt_text(source: str) -> str:
    webvtt = import_extra("webvtt", "documents")
    try:
        captions = webvtt.from_string(_with_line_feeds(source).lstrip())
    except (webvtt.errors.MalformedFileError, webvtt.errors.MalformedCaptionError) as error:
        raise DiscourseError(f"this is not a WebVTT file, which starts with WEBVTT ({error})") from error
    return _running_text(
        Cue(c.start_in_seconds, c.end_in_seconds, html.unescape(c.text), c.voice) for c in captions
    )


def _with_line_feeds(source: str) -> str:
    return re.sub(r"\n{3,}", "\n\n", re.sub(r"\r+\n|\r", "\n", source))


def _running_text(cues: Iterable[Cue]) -> str:
    pieces: list[str] = []
    last = Cue(0, 0, "")
    for cue in cues:
        lines = [line for raw in cue.text.splitlines() if (line := " ".join(_SOUND.sub("", raw).split()))]
        if not lines:
            continue
        # Live captions scroll, and so show each line twice.
        is_repeated = lines[0] == last.text and cue.start <= last.end and len(lines[0].split()) > 1
        is_pause = cue.start - last.end >= _PAUSE_SECONDS and _SENTENCE_END.search(last.text)
        if new := " ".join(lines[is_repeated:]):
            pieces += ["\n\n" if is_pause or (cue.voice or last.voice) != last.voice else " ", new]
        last = Cue(cue.start, cue.end, lines[-1], cue.voice or last.voice)
    return "".join(pieces[1:])
