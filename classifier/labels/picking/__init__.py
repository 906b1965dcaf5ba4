"""Choosing the profiles that are worth labeling."""
