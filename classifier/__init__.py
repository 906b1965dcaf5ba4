"""Classify social profiles from few labels. Each command is a function here of the same name."""
