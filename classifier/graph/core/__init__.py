"""The graph type, and reading graphs out of the pool."""
