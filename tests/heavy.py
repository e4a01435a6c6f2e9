"""A request that is within the input and memory limits, but far exceeds the CPU limit."""

from random import Random


def build_heavy_table(seed=0):
    """Return the options of a /table of 2,000 cells, each evaluating 90 overlapping combos."""
    random = Random(seed)
    names = [f"c{number}" for number in range(36)]
    return {
        "cards": ", ".join(f"2 {name}" for name in names),
        "want": " or ".join("+".join(random.sample(names, 3)) for _ in range(90)),
        "rows": "c0 1-40",
        "columns": "drawn 11-60",
        "size": 200,
    }
