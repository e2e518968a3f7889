"""The many ways to type a word, brought to the one that the rules use."""

from collections.abc import Iterator

from app.when.wording import MONTH_NAMES, WEEKDAY_NAMES


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_VARIANTS = {
    "tomorrow": "tmrw tmr tmw tmrow tmro tomoz tomoro tomorro tommorow tommorrow tomarrow tomorow tommorw 2moro"
    " 2morrow 2mrw 2moz tomrw tomm tommarow tomorrw",
    "today": "tdy 2day tday todya",
    "tonight": "tonite 2nite 2night tnite tnght",
    "night": "nite",
    "monday": "mon munday",
    "tuesday": "tue tues teusday tuseday",
    "wednesday": "wed weds wensday wendsday wednsday wenesday wendesday",
    "thursday": "thu thur thurs thrus thirsday",
    "friday": "fri firday",
    "saturday": "saterday satruday",
    "january": "jan",
    "february": "feb febuary",
    "april": "apr",
    "june": "jun",
    "july": "jul",
    "august": "aug",
    "september": "sep sept",
    "october": "oct",
    "november": "nov",
    "december": "dec",
    "seconds": "sec secs",
    "minutes": "minute min mins mn mns minuts minuets",
    "hours": "hour hr hrs",
    "weeks": "wks",
    "week": "wk",
    "months": "mos mths",
    "month": "mth",
    "years": "yrs",
    "year": "yr",
    "weekday": "wkday",
    "weekend": "wknd",
    "morning": "morn",
    "afternoon": "arvo",
    "every": "evry each",
    "next": "nxt",
    "until": "till til untill",
    "through": "thru",
    "before": "b4",
    "at": "@",
    "about": "abt",
    "-": "\u2013 \u2014",
    "christmas": "xmas",
    "please": "pls plz kindly",
    "you": "u",
    "remind": "rmd rmnd remaind",
    "calendar": "calender calandar calander cal",
    "appointment": "appt",
    "recurring": "reoccurring reoccuring recuring recurrent repeating repeated",
    "every day": "everyday",
    "every night": "everynight",
    "tomorrow 's": "tomorrows",
    "today 's": "todays",
    "tonight 's": "tonights",
    "what 's": "whats",
    "wake up": "wakeup",
    "set up": "setup",
    "remind me": "remindme",
    "mid morning": "midmorning",
    "mid afternoon": "midafternoon",
    "mid day": "midday",
    "noon ish": "noonish",
    "lunch time": "lunchtime",
    "dinner time": "dinnertime",
    "bed time": "bedtime",
    "do not": "dont",
    "bi weekly": "biweekly",
    "bi monthly": "bimonthly",
}
_OFTEN_MISTYPED = (
    *(name.lower() for name in (*WEEKDAY_NAMES, *MONTH_NAMES) if len(name) > 5),
    *words("tomorrow tonight morning afternoon evening midnight minutes remind reminder weekday weekend"),
)


def _slips(word: str) -> Iterator[str]:
    """The word with a letter dropped, doubled or swapped with the next."""
    for at in range(1, len(word)):
        yield word[:at] + word[at + 1 :]
        yield word[:at] + word[at] + word[at:]
        yield word[:at] + word[at + 1 : at + 2] + word[at] + word[at + 2 :]


SPELLINGS = {
    **{slip: (word,) for word in _OFTEN_MISTYPED for slip in _slips(word)},
    **{variant: tuple(word.split()) for word, variants in _VARIANTS.items() for variant in variants.split()},
}

_CARDINALS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen"
    " eighteen nineteen"
)
_ORDINALS = (
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth fifteenth"
    " sixteenth seventeenth eighteenth nineteenth twentieth"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
CARDINALS = {
    **{word: number for number, word in enumerate(_CARDINALS.split())},
    **{word: number * 10 for number, word in enumerate(_TENS.split(), 2)},
    "fourty": 40,
}
ORDINALS = {**{word: number for number, word in enumerate(_ORDINALS.split(), 1)}, "thirtieth": 30}
TIME_WORDS = words(
    "every except until before after next last other past half quarter am pm oclock minutes hours day days week weeks"
    " month months year years weekend unless or ago between twice holidays"
) | {name.lower() for name in (*WEEKDAY_NAMES, *MONTH_NAMES)}
