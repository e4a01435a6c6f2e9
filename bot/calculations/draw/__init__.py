"""/draw: a sample hand."""
