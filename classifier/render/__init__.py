"""A result as text, JSON or HTML."""
