"""The diary, opinions and growth."""

CALLS = {
    "diary": "growth.diary.entries",
    "diary.write": "growth.diary.write",
    "opinions": "growth.opinions.held",
    "opinions.add": "growth.opinions.add",
    "opinions.confirm": "growth.opinions.confirm",
    "opinions.contradict": "growth.opinions.contradict",
    "opinions.delete": "growth.opinions.delete",
    "growth.run": "growth.weekly.run",
    "growth.log": "growth.log.events",
    "growth.undo": "growth.log.undo",
    "growth.standing": "growth.reins.standing",
    "growth.freeze": "growth.reins.freeze",
    "growth.pin": "growth.reins.pin",
    "growth.unpin": "growth.reins.unpin",
    "growth.offers": "growth.offers.waiting",
    "growth.accept": "growth.offers.accept",
    "growth.decline": "growth.offers.decline",
}
