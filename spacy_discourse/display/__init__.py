"""Relations for people to read: a terminal listing, a spreadsheet and an interactive page."""
