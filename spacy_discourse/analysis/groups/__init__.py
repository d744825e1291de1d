"""Comparing groups of texts: who is in which group, their rates, the tests, and the report."""
