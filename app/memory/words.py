"""The words of a text that tell what it is about, and its sentences."""

import re
from collections import Counter
from collections.abc import Iterable

from app.memory.recall.words import sought, split
from app.when.grammar.spelling import words
from app.when.matching import stem

MOST_TOPICS = 4
SHORTEST_TOPIC = 4
_SENTENCE_END = re.compile(r"((?<=[.!?])(?<!\b[DM]r\.)(?<!\bSt\.)(?<!\bMrs\.)\s+|\s*\n\s*|(?<=[。\uff01\uff1f]))")
_THE_USERS = re.compile(r"\b(?:the )?user['\u2019]s\b", re.IGNORECASE)
_IDLE = words("a an the also now really just actually still currently")
_NO_TOPIC = words(
    "remind reminder reminders remember forget hello thanks thank okay yeah sure good great nice really like love want"
    " need know think tell make made have going today tomorrow tonight yesterday morning evening afternoon minute"
    " minutes hour hours every time week month year monday tuesday wednesday thursday friday saturday sunday next last"
    " help thing things well still even back take give look feel sounds glad awesome cool keep always never lets"
    " snooze cancel done maybe actually since around bring come find work been see"
)
_LOG_LINE = re.compile(
    r"""^\W{0,3}\d{4}[-/]\d\d[-/]\d\d[T ]\d\d:\d\d:\d\d
    | ^\W{0,3}\d\d:\d\d:\d\d\S*\s+\W?(?:TRACE|DEBUG|INFO|WARN|ERROR|FATAL)
    | ^[A-Z][a-z]{2}\s+\d{1,2}\s\d\d:\d\d:\d\d\s\S+\s\S+:
    | ^\[(?i:trace|debug|info|warn|warning|error|fatal|critical)\] | ^\[\s*\d+\.\d{4,}\]
    | ^(?:TRACE|DEBUG|INFO|WARN|WARNING|ERROR|FATAL|CRITICAL)(?::[\w.]+:|\s+\[|\s+[\w.]+:|\s+\d{4}-)
    | ^(?:DEBUG|ERROR|FATAL): | \blevel=(?:debug|info|warn|warning|error)\b | ^\{.*"(?:level|timestamp|msg)"\s*:
    | ^Traceback\ \(most\ recent | ^File\ ".+",\ line\ \d+ | ^at\ [\w.$<>]+\ ?\(.+:\d+(?::\d+)?\)$
    | "(?:GET|POST|PUT|DELETE|HEAD)\ \S+\ HTTP/ | ^HEARTBEAT_OK$""",
    re.VERBOSE,
)


def telling(text: str) -> frozenset[str]:
    return frozenset(stem(word) for word in sought(text) if word != "user")


def gist(text: str) -> str:
    """The same for two texts that differ only in case, marks, endings and idle words."""
    said = [stem(word) for word in split(_THE_USERS.sub("my", text))]
    # A last "a" is a name, as in "blood group A". A sign is what tells A+ from A-.
    kept = [word for word in said if word not in _IDLE_STEMS] + ["a"] * (said[-1:] == ["a"])
    return " ".join([*kept, *re.findall(r"(?<=\w)[+#-]+(?!\w)|(?<!\w)-(?=\d)|[$€£¥]", text)]) or text


def sentences(text: str) -> list[str]:
    return [each for each in pieces(text)[::2] if each.strip()]


def pieces(text: str) -> list[str]:
    """The sentences and what stands between them, by turns. Joined, they are the text."""
    return _SENTENCE_END.split(text)


def is_log_line(line: str) -> bool:
    return _LOG_LINE.search(line.strip()) is not None


def without_log_lines(text: str) -> str:
    return "\n".join(line for line in text.splitlines() if not is_log_line(line)).strip()


def topics_in(texts: Iterable[str]) -> tuple[str, ...]:
    """The words that most of the texts use, for where no model has named the topics."""
    uses: Counter[str] = Counter()
    spelt: dict[str, str] = {}
    for text in texts:
        found = {}
        for word in re.findall(r"[^\W\d_]+", text):
            if SHORTEST_TOPIC <= len(word) <= 24 and word.lower() not in _NO_TOPIC and (root := telling(word)):
                found[min(root)] = word
        uses.update(found.keys())
        spelt |= {root: word for root, word in found.items() if word.islower() or root not in spelt}
    return tuple(spelt[root] for root, _ in uses.most_common(MOST_TOPICS))


_IDLE_STEMS = frozenset(map(stem, _IDLE))
