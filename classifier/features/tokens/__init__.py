"""Splitting views into tokens, and counting them."""
