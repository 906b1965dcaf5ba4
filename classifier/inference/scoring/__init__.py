"""The parts of a scoring run."""
