"""Classes of English words and labels. They only add features: in other languages they match nothing.

Training stores them with the weights, so editing them changes no trained model. Version-1 weights
stored none, and use `wordlists_version1.json`, which must never change.
"""

from typing import TypedDict


class WordLists(TypedDict):
    """Each value, or each value of a class, is words with spaces between them."""

    function_words: dict[str, str]
    content_words: dict[str, str]
    finite_tags: str
    verb_tags: str
    subject_labels: str
    sentence_ends: str


# The classes that say little about a sentence's topic.
FUNCTION_WORDS = {
    "participant": "i we you me us my our your",
    "pronoun": "he she it they him her them his its their",
    "demonstrative": "this that these those such there here",
    "article": "the a an",
    "quantifier": "some many most all each every both several few other another one any more much",
    "modal": "can could may might must shall should will would 'll 'd ca wo",
    "auxiliary": "be is are was were been being am 's 're 'm have has had 've do does did",
    "negation": "not n't no never none nothing nobody neither cannot hardly",
    "question": "what who whom whose which where when why how",
    "coordinator": "and or but nor &",
    "subordinator": "because if while although though unless until since whether so as than once whereas",
    "preposition": "of in on at by for with from to into about over under through between without",
    "filler": "uh um oh yeah yes okay well like mhm hm right",
}
CONTENT_WORDS = {
    "time": (
        "then later after before soon now today yesterday ago finally eventually first next year years "
        "day days month months week weeks january february march april june july august september "
        "october november december"
    ),
    "reporting": (
        "say says said saying tell tells told think thinks thought know knows knew believe believes "
        "believed mean means guess hope feel felt argue argues argued claim claims claimed "
        "suggest suggests suggested show shows showed found note noted stated added reported explained "
        "realize realized wrote announced according"
    ),
    "asking": (
        "ask asks asked asking wonder wonders wondered wondering remember remembers remembered recall "
        "forget forgets forgot decide decides decided determine determined check checks checked see doubt "
        "recalls sure unsure unclear certain"
    ),
    "positive": (
        "good great best better love loved happy success successful win won easy safe strong beautiful "
        "benefit improve improved increase increased gain help helps nice excellent important free"
    ),
    "negative": (
        "bad worse worst hate sad fail failed failure lose lost loss hard difficult dangerous weak poor "
        "problem problems risk decline decrease wrong died death damage unable lack expensive"
    ),
}
WORD_LISTS: WordLists = {
    "function_words": FUNCTION_WORDS,
    "content_words": CONTENT_WORDS,
    "finite_tags": "VBD VBP VBZ MD AUX",
    "verb_tags": "VBD VBP VBZ MD AUX VB VBG VBN VERB",
    "subject_labels": "nsubj nsubjpass csubj expl sb NP<S NP<SQ NP<SINV",
    "sentence_ends": ". ! ? … ... 。 ！ ？ । ؟",
}
# What a signal takes in before its entry in the dictionary: see `cascade/modifiers.py`.
MODIFIERS = {
    "auxiliaries": (
        "be is are was were been being am 're 'm have has had 've do does did "
        "can could may might must shall should will would 'll 'd ca wo not n't never"
    ),
    "adverbs": (
        "already even always often usually sometimes eventually ultimately directly indirectly subsequently "
        "immediately quickly easily inadvertently accidentally actually really clearly repeatedly recently "
        "previously reportedly allegedly strongly long all"
    ),
    "hedges": (
        "partly partially largely mainly mostly primarily chiefly solely entirely simply merely purely "
        "probably possibly perhaps maybe presumably apparently likely potentially certainly"
    ),
    "pointers": "this that which it",
    # The first words of the signals that take hedges, and the last of those that take a length of time.
    "causal": "because due owing thanks",
    "temporal": "after before later earlier afterwards afterward",
    "time_units": (
        "second seconds minute minutes hour hours day days week weeks month months year years decade decades"
    ),
    "amounts": (
        "a an few several some many about almost nearly half one two three four five six seven eight nine "
        "ten eleven twelve fifteen twenty thirty forty fifty"
    ),
}
# Common connectives, which stand in for a user's own of each kind.
STAND_INS = {
    "adverbial": "however",
    "opener": "so",
    "subordinator": "while",
    "preposition": "by",
    "pair": "if … then",
}
