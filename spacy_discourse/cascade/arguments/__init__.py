"""From the sentences of a relation to the exact words of its arguments.

The setting `arguments` chooses how: "edges" by `edges`, "units" by `within_sentence` and
`between_sentences`, and "words" by `word_locators`.
"""
