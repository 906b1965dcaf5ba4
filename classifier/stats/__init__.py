"""Metrics, intervals and class shares."""
