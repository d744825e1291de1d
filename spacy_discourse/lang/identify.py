"""Which language a text is in, from its commonest words: enough to tell that English weights do not fit."""

import re

_COMMON_WORDS = {
    "en": "the of and to a in is was that it for on with as at by be this not are from or have had we he she "
    "they you i but because so were has an if when will no do me my",
    "de": "der die das und ist nicht ein eine einen zu mit von den dem des sich auf für war wir ich sie es "
    "weil aber dass wurde auch im sind hat wenn bei nach",
    "fr": "le la les des du de et est une un que qui pas pour dans il elle nous je ce sur avec au était sont "
    "mais parce qu été ne",
    "es": "el la los las de del y que en es un una por para con se su al lo pero porque fue está estaba",
    "pt": "o os de do da dos das e que em um uma para com não por se na ao mas porque foi está é estava",
    "it": "il la le gli di del della e che è un una per con non si da sono ma perché nel alla era siamo",
    "nl": "de het een en van dat niet op te zijn met voor ik wij zij er maar omdat werd ook aan naar bij",
    "pl": "w z na się nie że jest ale po od jak co dla ponieważ bo był była było przez oraz tak już",
    "ru": "и в не на что с по это как но мы он она я потому был была из за для так к от",
    "lt": "ir kad yra su į iš bet nes buvo tai kaip mes jis ji aš ne nuo apie todėl dėl",
}
_WORDS = {language: frozenset(words.split()) for language, words in _COMMON_WORDS.items()}
_SAMPLE = 2000
OTHER = "xx"


def guess_language(text: str) -> str:
    """A language code: "en" unless the text clearly is in another, and OTHER for another script.

    >>> guess_language("Wir blieben zu Hause, weil es regnete."), guess_language("Pump failed.")
    ('de', 'en')
    """
    words = re.findall(r"[^\W\d_]+", text[:_SAMPLE].lower())
    counts = {language: sum(map(known.__contains__, words)) for language, known in _WORDS.items()}
    best = max(counts, key=counts.__getitem__)
    # Names like "de la Cruz" and initials bring short words into any text.
    telling = {
        word for word in words if word in _WORDS[best] and word not in ("de", "la", "le", "del", "van")
    }
    if (
        len(telling) > 1
        and max(map(len, telling)) > 1
        and counts[best] > max(2 * counts["en"], len(words) / 10)
    ):
        return best
    letters = "".join(words)
    return (
        OTHER
        if len(letters) > 20 and 2 * sum(letter > "\u036f" for letter in letters) > len(letters)
        else "en"
    )
