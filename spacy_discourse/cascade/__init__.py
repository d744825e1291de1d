"""The cascade of linear models. Start at `parser.py`."""
