"""Text as the words that the index knows. FTS5 then stems them, which is all that its tokenizer is left to do."""

import re
import unicodedata
from functools import lru_cache

LONGEST_WORD = 60
SPEAKER_MARK = "¦"
"""Before each word of a speaker's name. No text can give it, so a speaker is never taken for a word that was said."""

STOP_WORDS = frozenset(
    """a about above after again against all also am an and any anything are as at be because been before being below
    between both but by can could did do does doing done down during each ever few for from further had has have having
    he her here hers herself him himself his how i if in into is it its itself just kind kinds likely many me might more
    most much my myself no nor not now of off on once only or other our ours ourselves out over own please same she
    should so some something such than that the their theirs them themselves then there these they this those through
    to too type types under until up us very was we were what when where which while who whom whose why will with would
    you your yours yourself im ive dont didnt doesnt isnt cant whats wheres whos whens""".split()  # noqa: SIM905
)
# A question has the verb's plain form ("what did I buy?") and its answer another, which no stemmer can join.
_IRREGULAR = {
    form: forms[0]
    for forms in map(
        str.split,
        """become became, begin began begun, break broke broken, bring brought, build built, buy bought, catch caught,
        child children kid kids, choose chose chosen, come came, draw drew drawn, drink drank drunk, drive drove driven,
        eat ate eaten, fall fell fallen, feed fed, feel felt, fight fought, find found, fly flew flown, foot feet,
        forget forgot forgotten, get got gotten, give gave given, go went gone goes, grow grew grown, hang hung,
        hear heard, hide hid hidden, hold held, keep kept, know knew known, learn learnt, leave left, lend lent,
        lose lost, make made, man men, meet met, pay paid, ride rode ridden, run ran, say said, see saw seen, sell sold,
        send sent, shoot shot, sing sang sung, sit sat, sleep slept, speak spoke spoken, spend spent, stand stood,
        steal stole stolen, swim swam, take took taken, teach taught, tell told, think thought, throw threw thrown,
        tooth teeth, wake woke, wear wore worn, win won, woman women, write wrote written""".split(","),  # noqa: SIM905
    )
    for form in forms[1:]
}
_HAN = "\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
# Thai, Lao, Burmese, Khmer, kana and Han put no space between words, and Korean none before a particle.
_UNSPACED = re.compile(f"([\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005\u3040-\u30ff\uac00-\ud7af{_HAN}]+)")
_A_WORD_ALONE = re.compile(f"[{_HAN}\uac00-\ud7af]")
_UNSPACED_STOP = re.compile(
    "什么时候|什么|什麼|哪里|哪裡|哪儿|在哪|怎么|[我你的了吗嗎呢是谁誰私]|どこ|です|ですか|[はがをのにか]"
)
_CLITIC = re.compile(r"['\u2019](?:(?:s|d|ll|re|ve|m)\b|(?=t\b))")
_PLAIN = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ð": "d", "\u0131": "i", "æ": "ae", "œ": "oe", "þ": "th"})
# Accents, Hebrew's and Arabic's vowel points, a soft hyphen, joiners and variation selectors.
_IGNORED = re.compile("[\u0300-\u036f\u0591-\u05bd\u064b-\u0652\u00ad\u200c\u200d\ufe00-\ufe0f]")
_ASCII_WORD = re.compile("[a-z0-9]+")
_FIRST_PICTURE = "\u2600"


def indexed(text: str, speaker: str | None = None) -> str:
    found = [SPEAKER_MARK + word for word in split(speaker or "")]
    for word in split(text):
        found += [*word, *_pairs(word)] if is_unspaced(word) else [_IRREGULAR.get(word, word)]
    return " ".join(dict.fromkeys(found))


def sought(text: str) -> list[str]:
    """Without the words that say nothing of a question's subject."""
    found: list[str] = []
    for word in split(text):
        if is_unspaced(word):
            for part in _UNSPACED_STOP.split(word):
                found += [*_pairs(part), *_A_WORD_ALONE.findall(part)]
        elif word not in STOP_WORDS:
            found.append(_IRREGULAR.get(word, word))
    return list(dict.fromkeys(found))


def is_unspaced(word: str) -> bool:
    return not word.isascii() and bool(_UNSPACED.match(word))


def split(text: str) -> list[str]:
    """In lower case and without accents. An emoji is a word, and so is each run of a script that has no spaces."""
    if text.isascii():
        words = _ASCII_WORD.findall(_CLITIC.sub("", text.lower()))
    else:
        bare = _IGNORED.sub("", unicodedata.normalize("NFKD", text).casefold()).translate(_PLAIN)
        spaced = "".join(map(_in_a_word, unicodedata.normalize("NFC", _CLITIC.sub("", bare))))
        words = _UNSPACED.sub(r" \1 ", spaced).split()
    return [word if len(word) <= LONGEST_WORD or is_unspaced(word) else word[:LONGEST_WORD] for word in words]


@lru_cache(4096)
def _in_a_word(character: str) -> str:
    category = unicodedata.category(character)
    if category[0] in "LNM":
        return character
    return f" {character} " if category == "So" and character >= _FIRST_PICTURE else " "


def _pairs(run: str) -> list[str]:
    return [run[place : place + 2] for place in range(len(run) - 1)]
