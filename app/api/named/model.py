"""The model and its cost."""

CALLS = {
    "model.show": "gateway.setup.standing",
    "model.list": "gateway.setup.models",
    "model.test": "gateway.setup.test",
    "model.connect": "gateway.setup.connect",
    "model.disconnect": "gateway.setup.disconnect",
    "cost": "gateway.costs.listed",
    "cost.today": "gateway.costs.today",
    "interview.character": "gateway.read_character",
}
