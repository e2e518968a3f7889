"""The phone."""

CALLS = {
    "phone": "phone.setup.standing",
    "phone.test": "phone.setup.test",
    "phone.change": "phone.setup.change",
    "phone.remove": "phone.setup.remove",
}
