"""What a model can do besides talk."""
