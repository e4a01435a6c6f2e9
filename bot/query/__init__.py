"""The question language: text to a tree, and names matched against a deck."""
