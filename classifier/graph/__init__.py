"""Interests, follow suggestions, ties and hashtag growth."""
