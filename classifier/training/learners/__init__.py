"""The solvers that the recipe can use."""
