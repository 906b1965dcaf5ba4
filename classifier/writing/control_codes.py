"""What a terminal obeys: escape codes and direction overrides would let a bio redraw the screen."""

CONTROL_CODES = "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]"
