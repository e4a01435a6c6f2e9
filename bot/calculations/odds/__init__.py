"""/odds: a probability with its distribution, its parts and repeated attempts."""
