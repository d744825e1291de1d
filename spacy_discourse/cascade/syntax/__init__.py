"""One array view of a batch of Docs, from constituency trees, a dependency parse, or the words alone."""
