"""The prose of web pages, Markdown, Word files and subtitles. Their libraries are the `documents` extra."""
