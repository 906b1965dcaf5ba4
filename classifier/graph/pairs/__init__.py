"""Describing and scoring pairs of accounts, for suggestions and ties."""
