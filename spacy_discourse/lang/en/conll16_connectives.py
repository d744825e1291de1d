"""The 100 connectives of the CoNLL-2016 task, by grammatical family and usual sense.

Family and sense are features, so that a connective which is rare in training borrows from its kin.
"""

_CONNECTIVES = {
    "coordinator": {
        "conjunction": "and, plus, nor, neither … nor",
        "disjunction": "or, either … or",
        "concession": "but, yet",
        "result": "so",
        "reason": "for",
    },
    "subordinator": {
        "reason": "because, since, now that, insofar as",
        "purpose": "so that, lest",
        "condition": "if, if … then, as long as, unless, if and when, when and if",
        "concession": "although, though, much as",
        "contrast": "whereas",
        "exception": "except",
        "manner": "as if, as though",
        "synchrony": "as, when, while",
        "precedence": "before, till, until, before and after",
        "succession": "after, once, as soon as, upon",
    },
    "adverbial": {
        "conjunction": (
            "additionally, also, as well, besides, further, furthermore, in addition, in fact, indeed, "
            "moreover, separately"
        ),
        "similarity": "likewise, similarly",
        "instance": "for example, for instance",
        "detail": "in particular, particularly, specifically, in short, in sum, overall",
        "equivalence": "in other words",
        "disjunction": "alternatively, as an alternative, else, otherwise",
        "substitution": "instead, rather",
        "result": "accordingly, as a result, consequently, hence, thereby, therefore, thus",
        "concession": "however, nevertheless, nonetheless, regardless, still",
        "contrast": (
            "by comparison, by contrast, conversely, in contrast, on the contrary, on the other hand, "
            "on the one hand … on the other hand"
        ),
        "synchrony": "in the mean time, meantime, meanwhile, simultaneously",
        "precedence": "afterward, by then, finally, in the end, in turn, later, next, then, thereafter, "
        "ultimately",
        "succession": "earlier, previously",
    },
}

ENGLISH_CONNECTIVES = {
    phrase: [family, sense]
    for family, senses in _CONNECTIVES.items()
    for sense, phrases in senses.items()
    for phrase in phrases.split(", ")
}
