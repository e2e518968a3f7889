"""Keys, tokens and passwords in text, known by their shape or by their label."""

import re

REMOVED = "[secret removed]"
_SHAPES = re.compile(
    r"""-----BEGIN[A-Z ]{0,30}PRIVATE\ KEY[A-Z ]{0,10}-----(?s:.*?)(?:-----END[A-Z ]{0,50}-----|\Z)
    | (?<![\w-])(?:
        (?:sk|pk|rk|gsk|xai|pplx|tvly|glpat|xox[a-z]|xapp|gh[pousr]|github_pat|hf|npm|pypi|ntn|whsec|dop_v1|r8)
            [-_](?=[\w-]*[\dA-Z]|[\w]{20})[\w-]{12,}
        | (?:AKIA|ASIA)[A-Z0-9]{16} | AIza[\w-]{30,} | ya29\.[\w-]{20,} | SG\.[\w-]{16,}\.[\w-]{16,}
        | eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]* | [MNO][\w-]{22,27}\.[\w-]{6}\.[\w-]{27,}
        | (?:bot)?\d{6,12}:[\w-]{30,}
    )
    | (?<=hooks\.slack\.com/services/)[\w/]+ | (?<=/api/webhooks/)\d+/[\w-]+
    | (?<=[Bb]earer\ )(?=[\w.~+/=-]*\d)[\w.~+/=-]{12,}""",
    re.VERBOSE,
)
_IN_AN_ADDRESS = re.compile(r"(://[^\s:/@]{0,100}:)[^\s/@]{1,200}(?=@)")
_LABELLED = re.compile(
    r"""(?P<label>(?:(?P<word>pass(?:word|phrase|wd|code)|\bpin\b)|token|secret|credentials?|(?<![a-z])key|apikey)
        (?:\ (?:for|of|to)(?:\ [\w.@'-]{1,30}){1,4}?)?
        [*_`"']{0,3}(?:\ ?(?P<sign>[:=])|\ (?:is|was):?|(?=\ ))[*_]{0,3}\ {0,4}(?P<quote>[`"']?))
    (?P<value>[^\s`"'&<>]{4,})""",
    re.IGNORECASE | re.VERBOSE,
)
_RANDOM = re.compile(r"(?<![\w/.=+%-])[A-Za-z0-9]{32,}+(?![\w/-]|\.\w)")
_NO_SECRET = re.compile(r"[$~/\[{(%]|\w+://|[A-Z]+(?:_[A-Z]+)+$|\d{4}-\d\d-\d\d")
LEAST_KEY = 12


def without_secrets(text: str) -> str:
    text = _SHAPES.sub(lambda found: REMOVED + "\n" * found[0].count("\n"), text)
    text = _IN_AN_ADDRESS.sub(rf"\1{REMOVED}", text)
    text = _RANDOM.sub(lambda found: REMOVED if _is_mixed(found[0]) else found[0], text)
    kept, place, start = [], 0, 0
    while found := _LABELLED.search(text, start):
        value = found["value"].rstrip(".,;)*")
        # What was no secret may be the label of one, as in "my secret token: ...".
        start = found.start() + 1
        if _is_secret(found, value):
            kept += [text[place : found.start("value")], REMOVED]
            place = start = _end(found, value)
    return "".join([*kept, text[place:]])


def _is_mixed(word: str) -> bool:
    """A commit's hash has no capitals, and a long name no digits."""
    return all(len(re.findall(kind, word)) >= 3 for kind in ("[a-z]", "[A-Z]", r"\d"))


def _is_secret(found: re.Match[str], value: str) -> bool:
    if _NO_SECRET.match(value):
        return False
    if not found["word"]:
        return len(value) >= LEAST_KEY and re.search(r"\d|[a-z][A-Z]", value) is not None and value.isascii()
    said = found["sign"] or found["label"].split()[-1].rstrip(":").lower() in ("is", "was")
    last = re.match(r"[ .*]*(?:\n|\Z)", found.string[found.start("value") + len(value) :][:9])
    unwordly = re.search(r"\d|[a-z][A-Z]|\w[!@#$%^*+_]|-\w+-", value)
    return bool(found["quote"] or (said and last) or (unwordly and (said or len(value) >= 6)))


def _end(found: re.Match[str], value: str) -> int:
    """A password in quotes may hold spaces."""
    start = found.start("value")
    closing = found.string.find(found["quote"], start, start + 200) if found["quote"] else -1
    return closing if closing > 0 and "\n" not in found.string[start:closing] else start + len(value)
