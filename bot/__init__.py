"""Draw Odds: the odds of drawing what you need, in Discord and in the terminal."""
