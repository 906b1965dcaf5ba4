"""Whether two people are connected."""
