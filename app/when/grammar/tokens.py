"""Text to tokens. Prices, addresses, links and quoted titles become OTHER here, so no rule can take them for a time."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from app.when.grammar.spelling import CARDINALS, ORDINALS, SPELLINGS, words
from app.when.wording import MONTH_NAMES, WEEKDAY_NAMES


class Token(NamedTuple):
    kind: str
    """WORD, MARK, NUMBER, ORDINAL, DECIMAL, CLOCK (9:30), DATE (3/25), STAMP (ISO 8601), ZONE or OTHER."""
    text: str
    """In lower case and in its usual spelling. A STAMP or ZONE is as typed, and OTHER has none."""
    start: int
    end: int
    numbers: tuple[int, ...] = ()

    @property
    def value(self) -> int:
        return self.numbers[0]

    @property
    def spelled(self) -> bool:
        return self.text[:1].isalpha()


_SHAPES = re.compile(
    r"""
      (?P<STAMP>[0-9]{4}-[0-9]{2}-[0-9]{2}
        (?:T[0-9]{2}:[0-9]{2}(?::[0-9]{2}(?:\.[0-9]+)?)?(?:Z|[+-][0-9]{2}(?::?[0-9]{2})?)?
          |\ [0-9]{2}:[0-9]{2}:[0-9]{2}(?:\.[0-9]+)?(?:Z|[+-][0-9]{2}:[0-9]{2}))
        |[0-9]{8}T[0-9]{4}(?:[0-9]{2})?Z?)
    | (?P<ZONE>(?:Africa|America|Antarctica|Arctic|Asia|Atlantic|Australia|Europe|Indian|Pacific|Etc|US)/[\w/+-]*\w)
    | (?P<OTHER>(?:https?://|www\.)\S+ | [\w.+-]{1,64}@[a-z][\w-]*\.[\w.]*\w | [$£€¥\#]\ ?[0-9][0-9.,]*(?<![.,])
        | [0-9][0-9.,]{0,20}\ ?(?:[%°]|[$£€](?![0-9])) | [0-9]{3}(?:-[0-9]{3})?-[0-9]{4}\b | 24/7
        | (?<![0-9])x[0-9]{1,2}\b(?!\ ?(?:a|per|daily|weekly)\b)
        | (?<!twenty[\ -])\b(?:one[\ -](?:to|on)[\ -]one|1[\ -]on[\ -]1)\b(?![\ -](?:thirty|fifteen|forty))
        | \b(?:[567]|five|six|seven)[\ -]a[\ -]side\b
        | (?<=\bthe\ )sun\b(?!\ (?:before|after))
        | v[0-9]+(?:\.[0-9]+)+ | [0-9]{10,} | [0-9]:[0-9](?![0-9]))
    | (?P<MERIDIEM>(?<![^\W\d])[ap]\ ?\.\ ?m\b(?:\ ?\.)? | (?<=[:.][0-9]{2})[ap]\b)
    | (?P<CLOCK>[0-9]{1,2}:[0-9]{2}(?::[0-9]{2})?(?![0-9]))
    | (?P<DATE>[0-9]{1,4}(?:(?P<mark>[/.-])[0-9]{1,2}(?P=mark)[0-9]{1,4}|/[0-9]{1,2})(?!:?[0-9]))
    | (?P<DECIMAL>[0-9]{1,4}\.[0-9]{1,4}(?![0-9]))
    | (?P<ORDINAL>[0-9]{1,3}(?:st|nd|rd|th)\b)
    | (?P<WORD>2(?:mo?r+o?w?|moz|day|nite|night)\b | b4\b | ['\u2019]s\b | [^\W\d_]+(?:['\u2019](?!s\b)[^\W\d_]+)*)
    | (?P<NUMBER>[0-9]{1,3}(?:,[0-9]{3}){1,2}\b | [0-9]+)
    | (?P<MARK>\S)
    """,
    re.VERBOSE | re.IGNORECASE,
)
_QUOTED = re.compile(r"""(?<!\S)(?:"[^"]{1,200}"|\u201c[^\u201d]{1,200}\u201d|'[^']{1,200}')(?!\w)""")
_FIGURES = words("NUMBER ORDINAL DECIMAL CLOCK DATE")
_TOUCH_FIGURES = words(
    "am pm a p h m s d w x at ish oclock o hours minutes seconds day days week weeks month months year years noon in"
    " mo mar sat sun today tomorrow tonight utc gmt est et pst pt cet every"
) | {name.lower() for name in (*MONTH_NAMES, *WEEKDAY_NAMES)}
_LABELS = words(
    "room chapter page gate platform flight route number channel apartment apt suite episode season level version"
    " floor unit section step size bus line terminal table track lesson question ticket issue pr verse psalm exit"
    " grade item iphone windows formula highway building aisle part phase stage module volume"
)
_FRACTIONS = words("1/2 1/3 2/3 1/4 3/4")
_BEFORE_DATES = words("on by until from starting")
_STREETS = words("street st avenue ave road rd boulevard blvd lane")
_MEASURED = _STREETS | words(
    "percent degrees dollars bucks euros pounds cents miles km kg mg ml grams lbs people guests mph cup cups tsp tbsp"
    " inch inches eleven"
)
_RANKED = words("floor grade century edition")
_OCCASIONS = words("anniversary birthday")
_MONTHS = frozenset(name.lower() for name in MONTH_NAMES)
_BEFORE_THE_DAY = _BEFORE_DATES | {name.lower() for name in WEEKDAY_NAMES}


def tokenize(text: str) -> list[Token]:
    tokens = _with_numbers(list(_shapes(text)))
    quoted = {
        at
        for quote in _QUOTED.finditer(text)
        if quote[0] != text.strip() and not re.match(r".\s*(?:remind|every)\b", quote[0], re.IGNORECASE)
        for at in range(*quote.span())
    }
    return [
        _other(token) if token.start in quoted or (token.kind in _FIGURES and _is_no_time(tokens, at)) else token
        for at, token in enumerate(tokens)
    ]


def _other(token: Token) -> Token:
    return Token("OTHER", "", token.start, token.end)


def _shapes(text: str) -> Iterator[Token]:
    for found in _SHAPES.finditer(text):
        kind, typed, (start, end) = found.lastgroup or "", found[0], found.span()
        if kind in ("WORD", "MARK"):
            word = typed.lower().replace("\u2019", "'")
            word = word if word in ("'s", "'") else word.replace("'", "")
            for each in SPELLINGS.get(word, (word,)):
                yield Token("WORD" if each.isalpha() else kind, each, start, end)
        elif kind in _FIGURES:
            numbers = re.findall("[0-9]+", typed.replace(",", ""))
            yield Token(kind, typed.lower(), start, end, tuple(map(int, numbers)))
        elif kind == "MERIDIEM":
            yield Token("WORD", typed[0].lower() + "m", start, end)
        else:
            yield Token(kind, "" if kind == "OTHER" else typed, start, end)


def _with_numbers(tokens: list[Token]) -> list[Token]:
    """Number words become numbers, and "twenty five" one number."""
    result: list[Token] = []
    for at, token in enumerate(tokens):
        value = CARDINALS.get(token.text, ORDINALS.get(token.text))
        if value is None:
            result.append(token)
            continue
        kind = "NUMBER" if token.text in CARDINALS else "ORDINAL"
        back = 2 if len(result) > 1 and result[-1].text == "-" else 1
        tens = CARDINALS.get(result[-back].text, 0) if result else 0
        is_unit = token.text == "second" and (tens > 20 or "timer" in (later.text for later in tokens[at : at + 2]))
        if tens >= 20 and 0 < value < 10 and not is_unit:
            result[-back:] = [
                Token(kind, f"{result[-back].text} {token.text}", result[-back].start, token.end, (tens + value,))
            ]
        else:
            result.append(Token(kind, token.text, token.start, token.end, (value,)))
    return result


def _is_no_time(tokens: list[Token], at: int) -> bool:
    """Whether a figure's neighbours make it a label, a quantity or an address: B12, room 4, 500mg, 9 Elm Street."""
    token, before, after = tokens[at], tokens[max(at - 1, 0)], tokens[at + 1 : at + 3]
    touching = [near for near in (before, *after[:1]) if near.end == token.start or near.start == token.end]
    if any(near.kind == "WORD" and near.text not in _TOUCH_FIGURES and near.text != "'s" for near in touching):
        return True
    following = after[0].text if after else ""
    if token.text in _FRACTIONS and before.text not in _BEFORE_DATES and following in ("a", "an", "of", "the"):
        return after[-1].text != "hours"
    if token.kind == "CLOCK" or following in _TOUCH_FIGURES - {"at", "in", "today", "tomorrow", "tonight", "every"}:
        return token.kind == "NUMBER" and before.text in _LABELS and following.title() in WEEKDAY_NAMES
    if following in _RANKED | _OCCASIONS:
        return token.kind == "ORDINAL" and not _is_day_of_month(tokens, at)
    if following in _MEASURED:
        return following != "eleven" or token.text == "7"
    if token.kind != "NUMBER":
        return False
    if at > 1 and tokens[at - 2].text == "flight" and len(before.text) == 2:
        return before.text not in ("at", "on", "in", "by", "is")
    return before.text in _LABELS or (len(after) == 2 and after[0].kind != "MARK" and after[1].text in _STREETS)


def _is_day_of_month(tokens: list[Token], at: int) -> bool:
    """As in "June 5th anniversary" and "on the 23rd birthday party", and unlike "our 5th anniversary"."""
    earlier, before = ("", "", *(token.text for token in tokens[max(at - 2, 0) : at]))[-2:]
    if before in _MONTHS or (before == "the" and earlier in _MONTHS):
        return True
    occasion = tokens[at + 1].text in _OCCASIONS and all(token.text != "of" for token in tokens[at + 2 : at + 3])
    return occasion and before == "the" and earlier in _BEFORE_THE_DAY
