"""Effects as data, and the exact solver of one turn of draw spells."""
