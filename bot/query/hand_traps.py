"""Recognition of the tag, group and question names that mean "hand trap"."""

import re

from bot.query.words import split_words

_HAND_TRAP_NAME = re.compile(
    r"(?:other|generic|monster)?(?:h(?:and)?traps?|hts?)(?:cards?|monsters?)?"
    r"|trampas?demano|handfallen?|手札誘発|誘発|手坑"
)


def is_hand_trap_name(name: str) -> bool:
    """Return whether `name` means hand traps, ignoring case, spaces, punctuation and plurals."""
    return _HAND_TRAP_NAME.fullmatch("".join(split_words(name))) is not None
