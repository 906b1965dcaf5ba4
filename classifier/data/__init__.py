"""Profiles, tokens and labels, and the readers that make them from files."""
