"""What can be told of a memory from its words alone: its category, its weight, and what it makes untrue."""

import re

from app.memory.memory import Category, Origin
from app.memory.words import gist
from app.when.grammar.spelling import words

USUAL_IMPORTANCE = 0.5
ASKED_FOR = 0.2
FELT = 0.15
REPEAT_GAIN = 0.25


def _any(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{pattern})\b", re.IGNORECASE)


_SIGNS: tuple[tuple[Category, re.Pattern[str]], ...] = (
    (
        "decisions",
        _any(
            r"decided|decision|chose|chosen|opted|settled on|agreed (?:to|on|that)|(?:went|going) with|ruled out"
            r"|switch(?:ed|ing) (?:to|from)|(?:we|i)(?: will|'ll) (?:use|go with)"
        ),
    ),
    (
        "preferences",
        _any(
            r"prefers?|preferred|preference|favou?rite|(?:can't|cannot) stand|would rather|i'd rather|call me"
            r"|(?:i|we|user) (?:\w+ly |do not |don't |does not |doesn't |no longer |also |now )?"
            r"(?:likes?|loves?|hates?|dislikes?|enjoys?)|vegetarian|vegan|i (?:take|drink) my \w+"
            r"|i (?:don't|do not|never|only|always) (?:eat|drink)|^(?:likes|loves|hates|dislikes|enjoys)"
        ),
    ),
    (
        "projects",
        _any(
            r"projects?|working on|thesis|dissertation|renovation|milestone|roadmap|launch"
            r"|(?:i'm|i am|we're|we are|user is) (?:building|writing|developing|renovating|planning|training for"
            r"|learning|preparing|migrating|designing|organi[sz]ing|studying for)"
        ),
    ),
)
_BECAUSE = re.compile(r"\b(?:because|since|so that|due to)\b(?: of\b)?\s+(.+)", re.IGNORECASE | re.DOTALL)
_ASKS = _any(r"remember (?:this|that)|(?:don't|do not|never) forget|keep in mind|important|crucial|vital")
_FEELING = _any(
    r"adore|terrified|scared|afraid|anxious|worried|thrilled|overjoyed|excited|proud|heartbroken|devastated|furious"
    r"|ashamed|lonely|depressed|grieving|died|passed away|funeral|divorced?|pregnant|engaged|diagnosed|cancer"
    r"|allergic|allergy|(?:so|really|absolutely) (?:happy|sad|angry|upset|love|hate)"
)

_OWNED = r"(?P<thing>(?:my|our|the|\w+'s) (?:(?!(?:that|who|which|and|i)\b)[\w'-]+ ){0,3}?[\w'-]+)"
_IS = re.compile(rf"{_OWNED} (?:is|are|has (?:been )?(?:moved|changed) to|(?:moved|changed) to) (?P<rest>.+)")
_PUT = re.compile(
    rf"(?:i|we)(?:'ve| have)? (?:keep|put|left|store|hid|moved) {_OWNED} (?P<rest>(?:in|on|at|to|under|behind) .+)"
)
_LIVES = re.compile(
    r"(?P<who>i|we|(?:my|our) \w+|\w+) (?:(?P<home>lives? in|(?:have |has )?moved to)|(?P<job>works? (?:at|for))) "
)
_PARKED = re.compile(r"(?:i|we) parked (?:the car |my car )?(?:in|on|at|by|behind|near|outside) ")
_PLACE = re.compile(
    r"(?:in|on|at|to|under|behind|inside|beside|next to|on top of) (?:the|my|our|an?|\w+'s|\w+ \d+)\b(?! (?:blink|way))"
)
_DAYS = r"(?:mon|tues|wednes|thurs|fri|satur|sun)day|jan|feb|mar|apr|may|june|july|aug|sep|oct|nov|dec"
_TIME = re.compile(rf"(?:on |in |next |this )?(?:the \d|\d\S* (?:of )?(?:{_DAYS})|{_DAYS}|tomorrow|today)")
_QUALITY = re.compile(r"(?:too|very|not|so|quite|really|the same|a|an|also|on|in|at|from|for|\w+(?:ing|ed))\b")
_NOW = _any(r"now|actually|currently|these days|from now on|instead|any ?more")
_NOT = _any(r"do not|don't|does not|doesn't|no longer|not")
_HAS_ONE_VALUE = words(
    "password passcode passphrase pin code number address email name size birthday anniversary username plate postcode"
    " combination iban balance salary rent"
)
_HAPPENS_ONCE = words("deadline wedding party exam interview flight appointment meeting launch birthday anniversary")
_PEOPLE = words(
    "sister brother mum mom mother dad father wife husband partner son daughter friend boss colleague neighbour"
    " neighbor cousin aunt uncle kids children parents family girlfriend boyfriend"
)


def category_of(text: str) -> Category:
    plain = _plain(text)
    return next((category for category, signs in _SIGNS if signs.search(plain)), "facts")


def rationale_of(text: str) -> str:
    return found[1].strip(" .") if (found := _BECAUSE.search(text)) else ""


def importance_of(said: str, origin: Origin, *, weighty: bool = False) -> float:
    """`said` is what the user's own words were."""
    asked = origin in ("told", "added") or _ASKS.search(_plain(said)) is not None
    return round(USUAL_IMPORTANCE + ASKED_FOR * asked + FELT * (weighty or _FEELING.search(said) is not None), 3)


def repeated(importance: float) -> float:
    """Each repeat closes a share of what is left, so 1 is never reached."""
    return importance + REPEAT_GAIN * (1 - importance)


def slot_of(text: str) -> str:
    """What the text gives the one value of, such as where the passport is. Empty unless that is clear."""
    plain = " ".join(_NOW.sub("", _plain(text)).split()).strip(" .,!")
    if re.search(r"[.;,] | (?:and|but|also|too|sometimes|usually|or)\b", plain):
        # It says more than one thing, and a newer value would take the rest with it.
        return ""
    if _PARKED.match(plain):
        return "where parked"
    if found := _IS.match(plain) or _PUT.match(plain):
        thing = re.sub(r"^(?:my|our|the) (?:new )?", "", found["thing"])
        if aspect := _aspect(thing.split(), found["rest"]):
            return f"{aspect} {gist(thing)}"
    if (found := _LIVES.match(plain)) and found["who"] not in ("he", "she", "they", "it", "friend", "my friend"):
        return f"{'home' if found['home'] else 'job'} {gist(found['who'])}"
    # "I no longer like tea" takes the place of "I like tea", and of nothing else.
    return f"whether {gist(_NOT.sub('', plain))}"


def _aspect(thing: list[str], rest: str) -> str:
    noun = thing[-1]
    if _TIME.match(rest) and noun in _HAPPENS_ONCE:
        # "The meeting" of one week is not that of the next, where "the budget meeting" probably is.
        return "when" if len(thing) > 1 or noun not in ("meeting", "appointment", "flight") else ""
    if _PLACE.match(rest) and not _TIME.match(rest):
        return "" if noun in _PEOPLE else "where"
    single = noun in _HAS_ONE_VALUE or thing[0] in ("favourite", "favorite")
    return "what" if single and not _QUALITY.match(rest) else ""


def _plain(text: str) -> str:
    return re.sub(r"\b(?:the )?user's\b", "my", text.lower().replace("\u2019", "'"))
