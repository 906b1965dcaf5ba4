"""The graph commands."""
