"""Add the discourse parser to a pipeline that you already have, and use the two together.

python examples/add_to_pipeline.py [PIPELINE]      for instance en_core_web_sm
"""

import sys

import spacy

nlp = spacy.load(sys.argv[1] if len(sys.argv) > 1 else "blank:en")
ruler = nlp.add_pipe("entity_ruler", config={"overwrite_ents": True})
ruler.add_patterns([{"label": "TEAM", "pattern": team} for team in ("Rovers", "Athletic")])

nlp.add_pipe("discourse_parser")

doc = nlp("Rovers lost because their keeper was injured. However, Athletic did not play well.")
for relation in doc._.discourse_relations:
    print(relation.type, relation.sense, relation.connective.text)
    for name, argument in (("Arg1", relation.arg1), ("Arg2", relation.arg2)):
        # Arguments are made of the Doc's Tokens, so they have the rest of the pipeline's annotation.
        entities = [entity.text for entity in argument.ents]
        print(f"  {name}: {argument.text}  {entities}")
