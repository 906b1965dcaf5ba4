"""The steps between a label file and the log."""
