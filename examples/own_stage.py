"""Swap one of the cascade's stages for your own: here, explicit senses from a table.

python examples/own_stage.py
"""

import spacy
from spacy.language import Language
from spacy.tokens import Doc

STAGES = [
    "discourse_connective_matcher",
    "discourse_connective_classifier",
    "discourse_arg1_locator",
    "discourse_explicit_arguments",
    "discourse_explicit_sense",
    "discourse_nonexplicit_sense",
    "discourse_nonexplicit_arguments",
]
HOUSE_SENSES = {"because": "Cause", "so": "Effect", "if": "Condition", "but": "Objection"}


@Language.component("house_senses", requires=["doc._.discourse_relations"])
def house_senses(doc: Doc) -> Doc:
    """Like the stage that it replaces, it reads connectives and writes senses."""
    relations = doc._.discourse_relations
    for relation in relations:
        if relation.connective:
            relation.sense = HOUSE_SENSES.get(relation.connective.text.lower(), "Other")
    doc._.discourse_relations = relations  # Assigning the list is what stores the change.
    return doc


nlp = spacy.blank("en")
for stage in STAGES:
    nlp.add_pipe("house_senses" if stage == "discourse_explicit_sense" else stage)

doc = nlp("The match was called off because the pitch was flooded. The fans went home. They were soaked.")
for relation in doc._.discourse_relations:
    print(relation.type, relation.sense, relation.arg1.text, relation.arg2.text, sep=" | ")
