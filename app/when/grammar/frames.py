"""Rules for the words around a reminder, which ask for it and are no part of its message."""

from typing import NamedTuple

from app.when.grammar.parser import Rules

rules = Rules()


class Asking(NamedTuple):
    kind: str
    """How it asks: "remind" (me), "set" (a reminder), "enter" (an event), "noun" (a bare "alarm") or "calendar"."""
    name: str = "Reminder"
    """The description where there is no message."""
    must_do: bool = False


rules.same(
    "_polite",
    "please|hey|hi|ok|okay|oh|also|just|so|and|then|now|olly|kith|alexa|siri|google|cortana|pda|assistant|computer|,"
    "|um|uh|yeah|well|right|yo|hello|!",
    "can|could|will|would you",
    "would you mind",
    "would|will you be able to",
    "i want|need you to",
    "id like|love you to",
    "i would like|love you to",
    "is it possible for? you? to",
    "go ahead and",
    "be|make sure you",
    "help me to?",
    "how|what about",
    "can|could|shall we",
    "i want|need for you to",
    "i would like for you to",
    "do you mind",
    "do you think you could|can",
    "i was wondering if you could|can",
)
rules.same("_courtesy", "<_polite> <_polite>? <_polite>? <_polite>?")
rules.same(
    "_wish", "i want|need|require", "id like|love|appreciate", "i would|will like|love|need|appreciate", "ill need"
)
rules.same("_wish", "can|could|may i get|have", "let 's have", "what i want|need is")
rules.same("_intend", "<_wish> to", "can|could i", "let 's", "lets", "i have to")
rules.same("_article", "a|an|another|this|one", "my|the !reminders|alarms")
rules.same(
    "_sort", "new|quick|little|daily|calendar|reminder|phone|kitchen|countdown|cooking|morning|nap", "wake -? up"
)
rules.same(
    "_make",
    "set|put|add|create|make|schedule|place|start|give|send|get|book|program|enter|leave|setting|activate|have|do|need"
    "|begin|run|keep|sound|ring|prepare"
    " up|on|in? me?",
    "turn|switch on",
    "show !my|the|me|all|reminders|alarms",
)
rules.table(
    "thing",
    {
        "reminder|reminders|remainder|notification|alert|notice|nudge": "Reminder",
        "heads -? up": "Reminder",
        "alarm|alarms clock?": "Alarm",
        "wake -? up call?": "Wake up",
        "timer|countdown": "Timer",
    },
)
rules.same(
    "_tail",
    "be? set up?",
    "to be set up?",
    "for me",
    "go|ring|sound off?",
    "to go off",
    "to set|go|ring|sound !<WORD>",
    "to ring|sound =<_no_object>",
    "that goes off",
    "should|must|will ring|sound|go off?",
)
rules.same("_no_object", "for|to|at|on|in|with|and|so|please")

rules.means(
    "asking",
    Asking("remind"),
    "remind|reminding|alert|notify|ping|nudge|buzz|warn|prompt|poke|beep|alarm|reminder me|us|myself again?",
    "remind",
    "give me|us a shout|buzz|ping|poke|prod",
    "<_intend> be reminded|notified|alerted",
    "<_wish> reminding|reminded",
    "need|want to be reminded",
    "do not let me forget",
    "<_intend>? remember",
    "do not forget",
    "i do not want to forget",
    "i must|should|cant|cannot not? remember|forget",
    "note to self",
    "to -? do :",
    "todo",
)
rules.means("asking", Asking("tell"), "tell|text|message|call|inform|email me", "let me know", "<_intend> know")
rules.means("asking", Asking("remind", "Wake up"), "<_intend>? get me? out of bed", "i must|should be|get up|awake")
rules.means("asking", Asking("remind", "Wake up", must_do=True), "make sure that? i|im am? get|wake? up|awake")
rules.means("asking", Asking("remind", "Wake up"), "wake me|us up?", "get me up", "<_intend> wake|get|be up")
rules.means("asking", Asking("remind", "Wake up"), "<_intend> be woken|awake|awakened up?")
rules.means(
    "asking", Asking("remind", "Wake up"), "do not let me sleep|oversleep in? past|beyond?", "let me sleep|nap in? !on"
)
rules.means("asking", Asking("set", "Timer"), "time me|it?  !<WORD>", "time for me", "count down")
rules.means(
    "asking",
    Asking("remind", must_do=True),
    "nag|pester|bug|hound me",
    "keep reminding|nagging|bugging me",
    "make sure that? i|we",
    "make sure that? i do not forget",
)
rules.means(
    "insisting",
    Asking("remind", must_do=True),
    "and? until i do|finish|confirm it?",
    "until it is|'s done",
    "until its done",
    "until i|ive have? done it",
    "and? nag|pester|bug|hound me about? it?",
)
rules.same("asking", "<insisting>")


@rules.rule("asking", "<_intend>? <_make> <_article>? <_sort>? <_sort>? <thing> <_tail>? <_tail>?")
@rules.rule("asking", "<_wish> <_article>? <_sort>? <thing> <_tail>? <_tail>?")
def _set(name: str) -> Asking:
    return Asking("set", name)


@rules.rule("asking", "a|an|the? set? <_sort>? <thing> <_tail>?")
def _bare(name: str) -> Asking:
    return Asking("noun", name)


rules.same("_diary", "calendar|schedule|agenda|diary|planner|reminders", "reminder|reminders list")
rules.same(
    "_event",
    "meeting|meetings|appointment|event|call|lunch|dinner|breakfast|date|task|entry|session|interview|party|time|note"
    "|trip|plans|birthday|class|practice|conference|visit|payday|dentist|doctor|flight|exam|wedding|concert|lesson",
)
rules.means(
    "asking",
    Asking("enter"),
    "<_intend>? schedule a|an?",
    "<_intend>? pencil|pen me? in a|an?",
    "<_intend>? block off|out",
    "<_intend>? mark|write|note|jot|put down",
    "<_intend>? mark|note that",
    "mark !<_anything>",
    "<_intend>? mark|set|update my|the <_diary>",
    "<_intend>? make a note",
)
rules.same("_entering", "<_intend>? set|put|add|create|enter|mark|save|arrange up|in? a|an?")
rules.same("_diary_ahead", "<_anything> <_anything>? <_anything>? <_anything>? <_anything>? <_anything>? <_into_diary>")
rules.same("_anything", "<WORD>", "<OTHER>", "<NUMBER>", "<ORDINAL>", "'s|'|-|,")
rules.means("asking", Asking("enter"), "<_entering> =<_event_ahead>", "<_entering> =<_diary_ahead>")
rules.means("asking", Asking("enter"), "<_wish> a|an =<_event_ahead>", "list a|an =<_diary_ahead>")
rules.same("_event_ahead", "<_anything>? <_anything>? <_anything>? <_event>", "<OTHER>")
rules.same("_into_diary", "to|on|in|into|onto my|the|our? work? <_diary>")
rules.means("asking", Asking("calendar"), "<_into_diary>")
rules.means("asking", Asking("enter"), "add|put|save <_into_diary>")
rules.same("frame", "<_courtesy>? <asking>")
rules.means(
    "frame_anywhere",
    Asking("remind"),
    "please|so|to? remind me",
    "<_intend> be reminded of|about?",
    "<_wish> reminding",
)
rules.means("frame_anywhere", Asking("set"), "<_set_one> <_tail>?", "<_set_one> for it|that|this")
rules.same("_set_one", "so|please? set|create|add|put up? a|an|the reminder|alarm|timer", "please set reminder|alarm")
rules.means("frame_anywhere", Asking("calendar"), "<_into_diary>")
rules.same("_keep_it", "<_keep> <_into_diary>", "<_keep> please? !<WORD>")
rules.same("_keep", "add|put|note|mark|save|schedule|pencil|write it|this|that in|down?")
rules.means("asking", Asking("enter"), "<_keep_it>")
rules.means("frame_anywhere", Asking("enter"), "<_courtesy>? <_keep_it>")
rules.means("frame_anywhere", Asking("noun"), "reminder")
rules.same("frame_anywhere", "<insisting>")

rules.same(
    "plan",
    "i|we have|need|must|should|gotta|want to?",
    "ive|weve got to?",
    "i|we got to",
    "i|we have got to?",
    "id like to",
    "i would like to",
    "there is|'s a|an <_event_ahead>",
    "there will be a|an <_event_ahead>",
    "i|we will|am|are be? <_anything>? <_event_ahead>",
    "im|ill be? <_anything>? <_event_ahead>",
    "need|have|got to",
    "im seeing|meeting|visiting",
    "i|we am|are seeing|meeting|visiting",
)
rules.same(
    "run_up",
    "so that? i|we can|could",
    "so that? i|we remember to|about?",
    "so that? i|we do not forget to|about?",
    "i|we need|have to",
    "i|we have? got to",
    "ive|weve got to",
    "i|we must|gotta !not",
    "need to",
)
rules.same("need", "i|we need|have to", "i|we must|gotta", "need to")
