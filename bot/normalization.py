"""Name normalization. A change to `normalize_name` needs a migration of `decks.name_key`."""

import re
import unicodedata

_ASCII_PUNCTUATION = str.maketrans("‘’‚´`“”„‐‑‒–—−", "'''''\"\"\"------")
_OPTIONAL_MARKS = re.compile(
    # Accents, except the marks that form Cyrillic letters such as й, ё, ї and ѓ.
    "(?<![\u0400-\u052f])[\u0300-\u036f]|(?<![\u0413\u041a\u0433\u043a])\u0301|[\u0300\u0345\u034f]"
    "|[\u1ab0-\u1aff\u1dc0-\u1dff\u20d0-\u20dc\ufe20-\ufe2f]"
    # Hebrew and Arabic vowel points, which ordinary writing omits.
    "|[\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7\u064b-\u0652\u0670]"
    # Variation selectors.
    "|[\ufe00-\ufe0f\U000e0100-\U000e01ef]"
)
_SCRIPT_RANGES = (range(0x300, 0x2000), range(0x3099, 0x309B), range(0xA800, 0xAC00))

COMBINING_MARKS = "".join(
    character
    for code_points in _SCRIPT_RANGES
    for character in map(chr, code_points)
    if unicodedata.category(character)[0] == "M"
)
r"""For a regex character class: `\w` omits the vowel and tone marks of scripts such as Thai."""


def normalize_name(name: str) -> str:
    """Return `name` without its case, Latin and Greek accents, curly quotes and extra spaces.

    Symbols such as ♀ stay, and so do marks that distinguish letters, as in バ and パ, or й and и.
    """
    if name.isascii() and "`" not in name:
        return " ".join(name.lower().split())
    decomposed = unicodedata.normalize("NFKD", name.translate(_ASCII_PUNCTUATION))
    visible = "".join(character for character in decomposed if unicodedata.category(character) != "Cf")
    return " ".join(unicodedata.normalize("NFC", _OPTIONAL_MARKS.sub("", visible).casefold()).split())
