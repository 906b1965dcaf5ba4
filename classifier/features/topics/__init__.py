"""Topic models of a view."""
