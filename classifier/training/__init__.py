"""From features and targets to weights, by one recipe."""
