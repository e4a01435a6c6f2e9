"""Draw Odds measured beside its peers and against its targets: `python -m benchmarks`."""
