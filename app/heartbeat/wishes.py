"""Reading an entry of the watch list: whose mail it means, and about what. Pure functions."""

import re
import unicodedata
from dataclasses import dataclass
from datetime import datetime

from app.sources.items import Mail

_MAIL = (
    r"(?:(?:an?|any|the|some|new) )*(?:e-?mails?|mails?|messages?|repl(?:y|ies)|answers?|word|news|(?:any|some)thing)"
)
_WRITES = (
    r"(?:(?:writes?|e-?mails?|mails?|messages?|repl(?:y|ies)|responds?|answers?)(?: back)?(?: (?:to )?(?:me|us))?"
    rf"|gets? (?:back to (?:me|us)|in touch)|contacts? (?:me|us)|sends?(?: me| us)? {_MAIL})(?: back| again)?"
)
_COMES = r"(?: (?:arrives?|comes?(?: in)?|lands?|shows? up))?"
_ABOUT = r" (?:about|regarding|concerning|re:?|mentioning) (?P<topic>.+?)"
_GETS = r"(?:(?:I|we) (?:get|receive) |there(?:'s| is) )?"
_FORMS = tuple(
    re.compile(form, re.IGNORECASE)
    for form in (
        rf"(?:{_GETS}{_MAIL}{_COMES}|(?:I|we) hear(?: back)?) from (?P<sender>.+?)(?:{_ABOUT})?{_COMES}",
        rf"{_GETS}{_MAIL}{_COMES}{_ABOUT}{_COMES}",
        rf"(?P<sender>.+?) {_WRITES}(?:{_ABOUT})?",
    )
)
_ADDRESS = re.compile(r"(?:[\w.+'-]+@|\*?@)?[\w-]+(?:\.[\w-]+)*\.[a-z]{2,}", re.IGNORECASE)
_ANYONE = re.compile(r"(?:any|some)(?:one|body)(?: (?:from|at|in) |$)", re.IGNORECASE)
# In "I have any new emails", the last word is no verb.
_NOBODY = re.compile(
    r"(?:he|she|they|you|i|we|there|no ?one|nobody)\b(?![-.@]).*|it|him|them|this|that"
    r"|(?:.* )?(?:an?|the|any|some|no|more|new|unread|my|his|her|their|your|of|has|have|got|gets?|is|are)",
    re.IGNORECASE,
)
_FILLERS = frozenset({"the", "a", "an", "my", "our", "mr", "mrs", "ms", "dr", "s"})
MOST_WORDS = 6


@dataclass(frozen=True, slots=True)
class Wish:
    text: str
    sender: str = ""
    topic: str = ""
    """With neither a sender nor a topic, only a model can tell what meets it."""
    since: datetime | None = None

    def met_by(self, mail: Mail) -> bool:
        if not (self.sender or (self.topic and not mail.bulk)):
            return False
        about = not self.topic or any(_holds(mail.subject, each) for each in _choices(self.topic))
        return about and (not self.sender or any(_is_from(mail, each) for each in _choices(self.sender)))


def spoken_wish(text: str) -> Wish | None:
    """For words that plainly speak of mail, such as "the landlord writes"."""
    if not (found := next(filter(None, (form.fullmatch(text) for form in _FORMS)), None)):
        return None
    sender, topic = (found.groupdict().get(name) or "" for name in ("sender", "topic"))
    sender = _ANYONE.sub("", sender) if _ANYONE.match(sender) else sender
    if _NOBODY.fullmatch(sender) or any(len(each.split()) > MOST_WORDS for each in _choices(sender)):
        return None
    return Wish(text, sender, topic) if sender or topic else None


def wish_in(text: str) -> Wish:
    """An entry may also be just an address, a domain or a name."""
    bare = all(_ADDRESS.search(each) or (each[:1].isupper() and each.istitle()) for each in _choices(text))
    lone = len(words_of(text)) == 1
    return spoken_wish(text) or Wish(text, text if bare or lone else "")


def words_of(text: str) -> set[str]:
    """Whatever their case and accents."""
    plain = "".join(each for each in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(each))
    return set(re.findall(r"[^\W_]+", plain)) - _FILLERS


def _choices(text: str) -> list[str]:
    return re.split(r",? or |, ", text)


def _holds(text: str, wanted: str) -> bool:
    words = {each.removesuffix("s") for each in words_of(wanted)}
    return bool(words) and words <= {each.removesuffix("s") for each in words_of(text)}


def _is_from(mail: Mail, sender: str) -> bool:
    if found := _ADDRESS.search(sender):
        from app.sources.mail.headers import is_vip

        return is_vip(mail.address, [found[0]])
    return bool(words := words_of(sender)) and words <= words_of(f"{mail.sender} {mail.address.rpartition('.')[0]}")
