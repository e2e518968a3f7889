"""The Phone tab."""
