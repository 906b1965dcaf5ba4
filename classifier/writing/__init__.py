"""Rows on their way to a file or a terminal."""
