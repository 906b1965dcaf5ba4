"""How the names of labels and classes are matched, and which are sensitive."""
