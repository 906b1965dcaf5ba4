"""Labeling card by card."""
