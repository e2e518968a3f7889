"""The one way out for all that Kith says unprompted: first the inbox, then the channels."""
