"""The one gate for what a model asks to do, and the approvals that wait for the user."""
