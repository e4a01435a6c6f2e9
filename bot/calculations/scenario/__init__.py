"""The Scenario, which every command parses its request into and gets its probabilities from."""
