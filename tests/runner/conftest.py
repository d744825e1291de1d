from parse_fixtures import bakery, command, examples, parse, reviews, shards, write  # noqa: F401
