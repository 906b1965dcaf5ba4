"""Which hashtags will double their adopters."""
