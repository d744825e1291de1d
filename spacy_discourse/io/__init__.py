"""Files: texts in, corpora in and out."""
