"""A module for each format that `parse` reads: its prose, without what is none."""
