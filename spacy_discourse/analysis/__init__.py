"""What parsed texts hold: rows, counts, concordances and comparisons of groups."""
