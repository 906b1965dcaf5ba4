"""The reports of the graph commands."""
