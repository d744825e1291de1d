"""The public names for scoring discourse relations."""
