"""Whom a person might follow."""
