"""The `labels` commands."""
