"""The invented population of the demo."""
