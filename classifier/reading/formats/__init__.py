"""From bytes to rows of cells, for each kind of file."""
