"""Telling a verb in the past tense, which says that something is done and not to be done."""

_PAIRS = (
    "took take, taken take, went go, gone go, did do, ate eat, eaten eat, drank drink, drunk drink, fed feed, paid pay,"
    " sent send, bought buy, brought bring, got get, gave give, given give, made make, met meet, ran run, wrote write,"
    " written write, spoke speak, spoken speak, told tell, saw see, seen see, rang ring, swam swim, swept sweep,"
    " threw throw, thrown throw, hung hang, sold sell, slept sleep, woke wake, drove drive, found find, built build,"
    " taught teach, caught catch, came come, said say, spent spend, lost lose, won win, forgot forget, flew fly,"
    " felt feel, thought think, heard hear, began begin, broke break, fell fall, left leave"
)
PRESENT_OF = dict(pair.split() for pair in _PAIRS.split(","))


def is_past(word: str) -> bool:
    return word in PRESENT_OF or (len(word) > 4 and word.endswith("ed") and not word.endswith(("eed", "shred", "bed")))
