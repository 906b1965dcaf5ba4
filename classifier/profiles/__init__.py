"""What a profile is, how its records merge, and the pool that keeps them."""
