"""Card attributes: phrases such as `level 4 warrior` that select cards by their details."""
