"""A sentence taken apart: its phrases about time, the words that ask for a reminder, and the message that is left."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from app.base.text import one_line
from app.when.grammar.frames import Asking
from app.when.grammar.modifiers import without_modifiers
from app.when.grammar.parser import Parser
from app.when.grammar.phrases import Phrase, find_phrases, grammar
from app.when.grammar.spelling import TIME_WORDS, words
from app.when.grammar.tokens import tokenize

CONNECTORS = words("to that about of re regarding")
_STOPS = words(". , ; : ! ? - (")
_BEFORE_A_MESSAGE = TIME_WORDS | words("uh um , on at for in ( - and the please this when")
_STRENGTH = ("remind", "set", "enter", "tell", "calendar", "noun")
_LEADING = CONNECTORS | words("uh um for and then so please as called named titled saying i need 's me is it")
_DANGLING = words("for on at to from and in is around of this")
_AFTER_A_NOUN = words(", . to so and about") | {""}
_TAKE_A_PARTICLE = words("check log sign clock dial tune")
_SWITCHES = words("turn switch")
_BEGIN_A_TIME = words("at on in every by before after around from tomorrow tonight")
_TRAILING = words("please thanks thx ty cheers ok okay")
_TIDY = re.compile(r"\(\s*\)|^[\s,;:.!?>-]+|[\s,;:(-]+$|\s+(?=[,;!?]|\.(?!\w))")


class Frame(NamedTuple):
    start: int
    end: int
    kind: str
    name: str
    must_do: bool
    own: frozenset[int]
    """Its tokens. A time may stand among them, as in "set a 7am alarm"."""


class Sentence:
    def __init__(self, text: str) -> None:
        self.text = text
        self.tokens = tokenize(text)
        self.parser = Parser(grammar(), self.tokens)
        self.opening = max(self.parser.matches("_courtesy", 0), default=0)
        """The first token after any "hey, could you please"."""
        self.phrases: list[Phrase] = without_modifiers(find_phrases(self.parser, self.tokens, text), self.tokens)
        self.timed = {at for phrase in self.phrases for at in range(phrase.start, phrase.end)}
        self.frames = list(self._frames())
        self.asking = min(self.frames, key=lambda frame: _STRENGTH.index(frame.kind), default=None)
        self.opener = self._opener()
        """The "to" or "about" after the asking, with which the message begins."""

    def word(self, at: int) -> str:
        return self.tokens[at].text if 0 <= at < len(self.tokens) else ""

    def between(self, start: int, end: int) -> str:
        return self.text[self.tokens[start].start : self.tokens[end - 1].end] if start < end else ""

    def quoted(self, start: int, end: int) -> str:
        return f"“{one_line(self.between(start, end), width=60)}”"

    def starts_clause(self, at: int) -> bool:
        return at == 0 or at > len(self.tokens) or self.tokens[at - 1].kind == "MARK"

    def names_a_thing(self, at: int) -> bool:
        free = at < len(self.tokens) and at not in self.timed and not any(at in frame.own for frame in self.frames)
        return free and self.tokens[at].kind == "WORD" and self.word(at) not in _LEADING | _DANGLING

    def wording(self, kept: Sequence[int]) -> str:
        """These tokens as they were typed."""
        pieces, previous = [], -2
        for at in kept:
            token = self.tokens[at]
            adjoins = at == previous + 1
            pieces.append(
                self.text[self.tokens[previous].end : token.end] if adjoins else f" {self.between(at, at + 1)}"
            )
            previous = at
        return one_line("".join(pieces))

    def message(self, timed: Collection[int]) -> str:
        """What is left without the asking and the tokens in `timed`."""
        framed = {at for frame in self.frames for at in frame.own}
        gone = {*timed, *framed, *range(self.opening)}
        gone |= {at for at in range(self.opener or 0) if self.word(at) in ("uh", "um", "like")}
        # In "an hour before my 2pm" the time is the noun.
        nouns = [at for at in timed if at + 1 not in timed and self.word(at + 1) in _AFTER_A_NOUN]
        for at in nouns:
            first = next(start for start in range(at, -1, -1) if start - 1 not in timed)
            gone |= {first - 1} if self.word(first - 1) in ("my", "our") else set()
        for at in sorted(timed):
            while at - 1 not in gone and self.word(at - 1) in _DANGLING and not self._ends_verb(at - 1, gone):
                gone.add(at := at - 1)
        for at in range(len(self.tokens)):
            after_frame = at - 1 in gone and (at - 1 in framed or gone.issuperset(range(at)))
            if (after_frame or at == 0) and at not in gone:
                gone.update(range(at, max(self.parser.matches("run_up", at), default=at)))
            if after_frame and self._is_lead_in(at, gone):
                gone.add(at)
        kept = [at for at in range(len(self.tokens)) if at not in gone]
        while kept and (end := self._closing_words(kept)):
            del kept[-end:]
        text = _TIDY.sub("", _TIDY.sub("", self.wording(kept)))
        text = text if "(" in text else text.replace(" )", "")
        text = re.sub(r"([,;.])(?:\s*[,;])+", r"\1", text)
        return text[1:-1] if re.fullmatch(r"[\"'\u201c][^\"'\u201c]+[\"'\u201d]", text) else text

    def _ends_verb(self, at: int, gone: Collection[int]) -> bool:
        """Whether the word belongs to the message, as in "check in tomorrow" and "turn the heat on at 6"."""
        if self.word(at) not in ("in", "on") or at - 1 in gone:
            return False
        switched = self.word(at) == "on" and not _SWITCHES.isdisjoint(map(self.word, range(at)))
        if switched or self.word(at - 1) in _TAKE_A_PARTICLE:
            return True
        return self.opener is not None and self.word(at + 1) in _BEGIN_A_TIME

    def _is_lead_in(self, at: int, gone: Collection[int]) -> bool:
        word = self.word(at)
        if word in ("i", "need"):
            return False
        if word == "it":
            return self.word(at - 1) in ("for", "of", "about") and at + 1 == len(self.tokens)
        return word in _STOPS or (word in _LEADING and (at == 0 or self.word(at - 1) != "to" or at - 1 not in gone))

    def _closing_words(self, kept: Sequence[int]) -> int:
        last = self.word(kept[-1])
        if last in ("at", "in", "on") and len(kept) == 1:
            return 1
        if last == "you" and self.word(kept[-1] - 1) in ("thank", "will", "would", "can") and len(kept) > 2:
            return 2
        if last == "down":
            return int(any(frame.kind == "enter" for frame in self.frames))
        closes = all(token.kind == "MARK" for token in self.tokens[kept[-1] + 1 :]) and self.word(kept[-1] - 1) != "say"
        return int(last in _STOPS or last in ("and", "then", "so") or (last in _TRAILING and closes))

    def _opener(self) -> int | None:
        if self.asking is None or self.asking.kind in ("enter", "calendar"):
            return None
        plain = [at for at in range(self.asking.end, len(self.tokens)) if at not in self.timed]
        for at in plain:
            word = self.word(at)
            # "Set the alarm to 7" has no message.
            if word in CONNECTORS and not (word == "to" and at + 1 in self.timed and self.asking.kind == "set"):
                return at
            if word in (":", ".") or (at == plain[0] and word not in _BEFORE_A_MESSAGE and not self.tokens[at].numbers):
                break
        return None

    def _frames(self) -> Iterator[Frame]:
        timed = self.timed
        plain = [at for at in range(len(self.tokens)) if at not in timed]
        parser = Parser(grammar(), [self.tokens[at] for at in plain]) if timed else self.parser
        place, previous, asked = 0, -1, False
        while place < len(plain):
            at = plain[place]
            if self.tokens[at].kind != "WORD":
                place, previous = place + 1, previous + (place == previous)
                continue
            opens = place in (0, previous) or self.starts_clause(at) or at - 1 in timed or self.word(at - 1) == "and"
            found = parser.longest("frame" if opens else "frame_anywhere", place)
            if found and self._is_frame(found[1], place == previous or self._tells(plain, place, found[0]), asked, at):
                own = plain[place : found[0]]
                kind, name, must_do = found[1]
                yield Frame(at, own[-1] + 1, kind, name, must_do, frozenset(own))
                asked = asked or found[1].kind in ("remind", "set", "tell")
                place = previous = found[0]
            else:
                place += 1

    def _tells(self, plain: Sequence[int], place: int, end: int) -> bool:
        """After the time that opens a sentence, "tell me to" and "tell me that" ask for a reminder."""
        opens = place == 0 or plain[place - 1] < self.opening
        return opens and end < len(plain) and self.word(plain[end]) in ("to", "that")

    def _is_frame(self, asking: Asking, follows_frame: bool, asked: bool, start: int) -> bool:
        """Once a reminder is asked for, most such words are its message: "remind me to set an alarm"."""
        if asked:
            return asking.must_do or (asking.kind == "remind" and (follows_frame or self.word(start - 1) != "to"))
        if asking.kind in ("tell", "enter"):
            return follows_frame or start <= self.opening or self.starts_clause(start) or asking.kind == "enter"
        return asking.kind != "noun" or self.word(start - 1) not in ("the", "a", "my")
