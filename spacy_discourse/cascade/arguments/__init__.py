"""From the sentences of a relation to the exact words of its arguments."""
