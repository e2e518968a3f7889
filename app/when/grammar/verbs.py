"""The verbs of things to do, and their past tenses, which say that something is done and not to be done."""

from app.when.grammar.spelling import words

CHORES = words(
    "apply arrange ask attend back backup bake bathe bin book borrow bring brush build buy call catch change charge"
    " chase check clean close collect complete confirm congratulate contact cook cut declutter defrost deliver deposit"
    " do donate download draft drink drive drop dry dust eat edit email empty exercise feed fetch file fill finish fix"
    " floss fold follow get give go grab hang hoover inject install invite invoice iron join learn leave lock log mail"
    " make measure meditate meet mend message mop move mow order organise organize pack paint pay phone pick plan"
    " plant post practice practise prep prepare print proofread prune publish put read rebook recycle refill register"
    " renew reorder repair replace reply report research reserve respond return review revise ring run scan see sell"
    " send service shave ship shop sign sort start stop stretch study submit swap sweep take talk test text tidy top"
    " transfer trim try unload unpack update upload use vacuum visit vote walk wash watch water weed weigh wish"
    " withdraw work wrap write"
)
ONLY_VERBS = CHORES - words("call run walk visit report review order meet test check")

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
