"""Rules for how a request, a question or a remark begins."""

from app.when.grammar.parser import Rules

rules = Rules()

_REQUESTS = {
    "cancel": (
        "cancel|delete|erase|unschedule|disable|deactivate|unset",
        "get rid of",
        "forget about",
        "never mind",
        "scrap|scratch|ditch the|my|our =<_an_event>",
    ),
    "perhaps cancel": (
        "remove|clear|scrap|scratch|ditch|kill|forget|wipe",
        "drop !off|by|in",
        "take|call off",
        "take|get =<_out_of_diary>",
    ),
    "dismiss": ("dismiss",),
    "perhaps dismiss": ("stop|silence !by|at", "turn|switch|shut it|that|this? off"),
    "stop": (
        "stop|quit reminding|nagging|waking me up?",
        "do not remind|wake|nag|alert|notify me up?",
        "no need to remind me",
        "i do not need|want a|the|my|that? reminder|alarm|reminding",
    ),
    "move": ("reschedule|postpone|defer|delay", "push|move back"),
    "perhaps move": ("move|push|change|shift|bump|switch|update|edit|modify|reset",),
    "bring forward": ("bring|pull =<_forward_ahead>",),
    "pause": ("pause|suspend", "put =<_on_hold_ahead>"),
    "resume": ("resume|unpause|reactivate", "un - pause"),
    "undo": ("undo|revert it|that|this? please? !<WORD>", "undo the|my|that last|previous? change|one|action"),
    "snooze": ("snooze",),
    "skip": ("skip",),
    "mark": ("mark|tick|check|cross",),
    "done": ("<_speaker>? done|finished|completed with?", "tick|check|cross off", "im|its|all done|finished with?"),
    "check": ("did|have i already|ever? !have|any|a|an|got|set",),
}
for _verb, _patterns in _REQUESTS.items():
    rules.means("request", _verb, *_patterns)
rules.means("request", "perhaps cancel", "<_intend> cancel|delete|erase|remove|clear")
rules.means("request", "perhaps move", "<_intend> move|push|change|reschedule|postpone")
rules.same("_an_event", "<_anything>? <_event>")
rules.same("_few_words", "<_anything> <_anything>? <_anything>? <_anything>? <_anything>?")
rules.same("_forward_ahead", "<_few_words>? forward <length>", "<_few_words>? forward by|to")
rules.same("_on_hold_ahead", "<_few_words> on hold|pause")
rules.same("_out_of_diary", "<_anything> <_anything>? <_anything>? <_anything>? <_anything>? <_anything>? <_off_diary>")
rules.same("_off_diary", "out|off|from of? my|the <_diary>")
rules.same("_speaker", "i|ive|we have? just|already|finally?", "already")

rules.same("_wh", "what|when|where|who|why|how|which|whats|whens|wheres|whos|hows|whose")
rules.same("_someone", "i|you|we|he|she|they|it|there|my|the|this|that|our|any|anything|anyone|a|an|today|tomorrow")
rules.same(
    "showing", "<_wh>", "show|list|display|view|read|open|any", "tell|give|get me", "do|have i", "is|are there|my"
)
rules.same("showing", "check|see|review|confirm|find my|if|whether", "let me see|know", "<_intend> see|know")
rules.same("asking_when", "when is|'s|are|do|does|will|am i?", "whens", "what time|day|date is|'s|are|do|does|will i?")
rules.same("asking_whether", "do|have i have|got|set", "is|are there", "did i set|add|make|create")
rules.same("for_good", "for good|ever", "forever|permanently|altogether|completely|entirely")
rules.same(
    "listing",
    "what 's|is on|next|up|due|coming|happening|planned|left|overdue !tv|television",
    "what do|have i have|got",
    "what do i need to do",
    "what am i doing",
    "do i have anything",
    "anything on|due|planned|for|today|tomorrow",
    "list !<WORD>",
    "am i free|busy",
    "how does|is my day|week",
    "what does my day|week",
)
rules.same(
    "question",
    "<_wh> !about",
    "is|are|was|were|am|does|did|has|should|shall|isnt|will|would|can|could|may <_someone>",
    "do|have i|you|we|they",
    "is|are|was|were|does|did",
    "show|display|find|search|tell|give me|us",
    "<_intend> know|see|hear",
    "<_intend> check !in|on|out|up",
    "find|search|convert|calculate|google|translate|recommend|suggest|describe|explain|define|show|display|list",
    "look|pull up|for",
    "name the|all|some",
    "get|bring me the|details|info|information",
    "give|provide|send the? details|info|information|status",
    "time|date in",
    "check|see|confirm|verify|ask if|whether",
    "check|confirm|verify that? i have|set|am",
    "check|confirm|read|open|review|get me? my|the|today|tomorrow 's? <_diary>",
    "play me? some|my|the? <WORD>? music|song|songs|playlist|radio|podcast|album",
    "any <WORD>",
    "i wonder",
    "do not !forget|let",
    "never",
)
rules.same(
    "recalling",
    "again? of|about? what|who|where|why|how|which|whether|whats|whos !to",
    "again? when is|was|my|the|did",
    "of|about all? my|the? alarms|reminders|events|meetings|appointments i|set|for",
)
rules.same(
    "pleasantry",
    "good morning|afternoon|evening|night|luck|bye",
    "good !<WORD>",
    "see|talk|speak to? you|ya",
    "thank you|god|goodness|heavens",
    "happy|merry|thanks|hello|bye|goodbye|sorry|lol|wow|ugh|hope|yay|congrats|congratulations|cant|nothing|no",
    "have a good|great|nice|lovely",
    "nice|great|lovely|beautiful|long|rough|busy|bad|such|feeling|looking",
)
rules.same("time_in_a_place", "time in !<NUMBER> !<length>")
rules.same("set_for", "is|are due", "is|are on|for? =<phrase>", "is|are =<open_phrase>")
