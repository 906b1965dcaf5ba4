"""People's answers: where they are kept, how they come in, and which to ask for."""
