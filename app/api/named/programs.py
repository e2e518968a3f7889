"""What other programs may ask."""

CALLS = {"quiet": "messages.quiet", "visitor.tools": "visitors.tools", "visitor.call": "visitors.call"}
