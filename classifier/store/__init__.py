"""The workspace on disk: the pool and the label log."""
