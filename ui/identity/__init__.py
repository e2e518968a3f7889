"""Meeting an assistant, and changing it afterwards."""
