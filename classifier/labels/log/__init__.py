"""The label log, which is the only SQL."""
