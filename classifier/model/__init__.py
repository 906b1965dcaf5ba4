"""A trained model and its folder. Using one needs no learning library."""
