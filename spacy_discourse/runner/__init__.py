"""Parsing whole corpora: from the files that a user names to the output, a little at a time."""
