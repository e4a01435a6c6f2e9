"""Random mutation of decklists, for fuzzing the parsers."""

FRAGMENTS = [
    *" \n\t,;:|#!*[](){}<>\"'/\\-=^x0é²٣\x00\ud800",
    *("\n\n", "  ", "//", "SB: ", " x3", " 4 ", "```", "99999999999", "ydke://", "// Question: a = b"),
    *("\nSideboard\n", "\nCommander\n", "\nExtra\n", "\nLands\n", "\nTotal: 3\n", " #tag", " [type: land]"),
]


def mutate_sample(rng, samples):
    text = rng.choice(samples)
    for _ in range(rng.randint(1, 6)):
        start = rng.randint(0, len(text))
        end = start + rng.choice((0, 0, 1, 5, 40, 5000))
        other = rng.choice(samples)
        offset = rng.randrange(len(other))
        text = (
            text[:start] + rng.choice(("", rng.choice(FRAGMENTS), other[offset : offset + 60])) + text[end:]
        )
    if rng.random() < 0.3:
        text = text.replace("\n", " ")
    return text.encode(rng.choice(("utf-8", "utf-16")), "replace") if rng.random() < 0.1 else text
