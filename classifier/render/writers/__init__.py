"""A result as terminal text, HTML or JSON."""
