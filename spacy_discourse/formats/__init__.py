"""Corpus formats: a file for each, with its reader and writer."""
