"""Relations as data and on a Doc, with their types, senses and roles."""
