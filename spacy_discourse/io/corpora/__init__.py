"""A module for each format of corpora, with its reader and its writer, and what those share."""
