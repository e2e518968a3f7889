"""People."""

from app.cli.commands.parts import LIMIT, Command, given

_WHO = given("who", "a name, an address or an id", metavar="WHO")
_WHO_IN_WORDS = given("who", "a name, an address or an id", metavar="WHO", nargs="+")
_DETAILS = (
    given("--every", 'how often to be in touch, such as "2 weeks", or never', metavar="CADENCE"),
    given("--handle", "a mail address, a phone number or a domain", action="append", default=[], metavar="HANDLE"),
    given("--organisation", "where they belong", metavar="NAME"),
    given("--notes", "anything to keep about them", metavar="TEXT"),
)

_PEOPLE = (
    Command(
        "list",
        "people.list_",
        "List people and organisations, the overdue first",
        (
            LIMIT,
            given("--search", "only those with these words", default="", metavar="WORDS"),
            given("--vip", "only VIPs", action="store_true"),
            given("--overdue", "only those who are overdue", action="store_true"),
        ),
    ),
    Command("show", "people.show", "Show someone's handles, contacts and merges", (_WHO_IN_WORDS,)),
    Command(
        "add",
        "people.add",
        "Add a person or an organisation",
        (
            given("name", "their name", metavar="NAME", nargs="+"),
            *_DETAILS,
            given("--vip", "mark them as a VIP", action="store_true"),
            given(
                "--kind", "person or organisation", choices=("person", "organisation"), default="person", metavar="KIND"
            ),
        ),
    ),
    Command(
        "edit",
        "people.edit",
        "Change someone, or confirm a suggested handle",
        (
            _WHO_IN_WORDS,
            given("--name", "their new name", metavar="NAME"),
            *_DETAILS,
            given("--remove-handle", "one that is not theirs", action="append", default=[], metavar="HANDLE"),
        ),
    ),
    Command(
        "keep",
        "people.keep",
        "Keep in touch with someone",
        (_WHO, given("every", 'such as "every two weeks", or never', metavar="CADENCE", nargs="+")),
    ),
    Command(
        "contact",
        "people.contact",
        "Note that you were in touch",
        (_WHO_IN_WORDS, given("--when", 'such as "yesterday" (default: now)', default="", metavar="DAY")),
    ),
    Command(
        "strike",
        "people.strike",
        "Strike out a contact that never was",
        (given("id", "the contact's id", metavar="ID"),),
    ),
    Command(
        "vip", "people.vip", "Mark a VIP", (_WHO_IN_WORDS, given("--off", "take the mark off", action="store_true"))
    ),
    Command(
        "merge",
        "people.merge",
        "Make two people one",
        (given("keep", "the one whose name stays", metavar="KEEP"), given("other", "the other", metavar="OTHER")),
    ),
    Command("merges", "people.merges", "List the merges, newest first", (LIMIT,)),
    Command("unmerge", "people.unmerge", "Undo a merge", (given("id", "the merge's id", metavar="ID"),)),
    Command("remove", "people.remove", "Erase someone for good", (_WHO_IN_WORDS,)),
)
COMMANDS = (Command("people", "", "Manage the people you keep in touch with", commands=_PEOPLE),)
