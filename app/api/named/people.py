"""People."""

CALLS = {
    "people.list": "people.book.all",
    "people.show": "people.book.show",
    "people.add": "people.book.add",
    "people.edit": "people.book.edit",
    "people.keep": "people.book.keep",
    "people.contact": "people.book.contact",
    "people.strike": "people.book.strike",
    "people.merge": "people.book.merge",
    "people.unmerge": "people.book.unmerge",
    "people.merges": "people.book.merges",
    "people.remove": "people.book.remove",
}
