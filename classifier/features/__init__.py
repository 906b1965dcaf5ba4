"""From profiles to blocks of numbers, and what the unlabeled pool teaches about that."""
