"""Each class's share of the pool."""
