"""What a sentence says, set against the present moment and the zone. `BadInput` here is a question for the user."""
