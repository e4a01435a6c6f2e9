"""The grammar of a card line: a count, a card, and the decorations that deck builders add.

The set code and number remain part of the card text, since their syntax depends on the game.
"""

import re
from collections.abc import Iterable
from dataclasses import replace

from bot.decks.decklist import Entry, Part
from bot.decks.formats.headings import find_kind, find_part
from bot.decks.formats.invalid_input import has_link
from bot.decks.tags import normalize_label

_MAX_CARD_LENGTH = 200
_MAX_CARD_WORDS = 16

_PREFIX = re.compile(r"(?:>\s*)?(?:[-*•·–◦▪]\s+|[•·])?(?:(?P<part>[^\W\d][\w ]{1,16}?)\s?:\s*(?=\S))?")
_COUNT_FIRST = re.compile(
    r"""(?: [x×]\s?(?P<times>[0-9]{1,9}) | "?(?P<count>[0-9]{1,9})(?:\.0)?"?
      | \((?P<bracketed>[0-9]{1,3})[x×]?\) )
    (?: \s?[,;|:](?![0-9])\s? | \s[-–—]\s | [x×]\s | \s(?-i:[x×])\s
      | [x×](?=[a-z]{1,3}\d*-\d) | (?-i: [x×](?=[A-Za-z]) | (?=[A-Z][a-z]) ) | \s )
    (?P<card>.+)""",
    re.VERBOSE | re.IGNORECASE,
)
_TIMES_LAST = re.compile(
    r"(?P<card>.{1,200}?)[\s,:–-]{1,4}\(?(?:[x×]\s?(?P<count>[0-9]{1,4})|(?P<times>[0-9]{1,4})[x×])\)?", re.I
)
_NUMBER_LAST = re.compile(
    r'(?P<card>.+?)(?:\s?[,;:|=–]\s?|\s-\s?|(?<!\d)-\s?|\s)["(\[]?(?P<count>[0-9]{1,2})[")\]]?'
)
_HEARTHSTONE = re.compile(r"#?(?P<indent>\s*)(?P<count>[0-9]{1,2})x\s+\([0-9]{1,3}\)\s+(?P<card>.+)", re.I)

# Markdown links, bold and card brackets, and a trailing price or `(edited)` marker.
_MARKUP = re.compile(
    r"\[([^\[\]]+)\]\(https?://[^\s)]*\)|\[\[|\]\]|\*\*|\s(?:[$€£]\s?[\d.,]+|[\d.,]+\s?(?:€|tix)|\(edited\))$"
)
# `Jinzo #7` is a name, but `#1-card starter` is a tag.
_FIRST_TAG = re.compile(r"\s#(?![0-9]+(?:$|[\s)\]](?![a-z]{3})))")
_LAST_MARK = re.compile(r"\s(?:\*(?P<star>\w{1,8})\*|\^[^^]*\^|\[(?P<labels>[^\[\]]{2,})\])$")
# Among categories, `Tokens`, `Legends` and `Fusion` are roles in the deck.
_PART_LABEL = re.compile(
    "main|side|(.* )?deck|commander|oathbreaker|signature|companion|maybe|considering|outside|display"
)
_SET_CODE = re.compile(r"(?![Gg]ame|GAME)(?:\w{2,3}|[A-Za-z]*\d\w*|P[A-Z]{3})(?:[:#-]\S*)?")


def split_decorations(line: str) -> Entry:
    """Parse the bullet, `SB:`, `*F*`, `[categories]` and `#tags` of `line`. The remainder is the `card`."""
    line = _MARKUP.sub(r"\1", line)
    prefix = _PREFIX.match(line)
    assert prefix
    part = find_part(prefix["part"] or "")
    text = line[prefix.end() if part or not prefix["part"] else prefix.start("part") :]
    tags: list[str] = []
    if first := _FIRST_TAG.search(text):
        text, tags = text[: first.start()], text[first.end() :].split("#")
    labels = ["commander"] if any(re.match(r"(?i)\s?!commander\b", tag) for tag in tags) else []
    while (mark := _LAST_MARK.search(text)) and not _is_set_code(mark["labels"], text):
        text = text[: mark.start()]
        labels += (
            ["commander"] if (mark["star"] or "").upper() == "CMDR" else (mark["labels"] or "").split(",")
        )
    # Deckstats' `# a comment` has a space, and a tag has none.
    custom_tags = {
        normalize_label(tag) for tag in tags if tag[:1] != " " and tag.strip().lower() != "!commander"
    }
    return apply_labels(
        Entry(0, text.strip(" ,;"), part or Part.UNMARKED, frozenset(custom_tags - {""})), labels
    )


def _is_set_code(label: str | None, text: str) -> bool:
    """Return whether `label` is a set code, as in `Opt [DOM]`, and not a category."""
    return bool(label and _SET_CODE.fullmatch(label) and not re.search(r"\(\w{2,6}\)", text))


def apply_labels(entry: Entry, labels: Iterable[str]) -> Entry:
    """Apply `labels` to `entry`. Each names a deck part or a card type, or else becomes a tag."""
    for index, label in enumerate(filter(None, map(str.strip, labels))):
        title = label.partition("{")[0].strip().lower()
        part = find_part(title)
        if title.startswith("type:"):
            entry = replace(entry, types=frozenset(title.removeprefix("type:").split()))
        elif title.startswith("not:") and (tag := normalize_label(title.removeprefix("not:"))):
            entry = replace(entry, removed_tags=entry.removed_tags | {tag})
        elif part and _PART_LABEL.match(title):
            entry = replace(entry, part=part) if part is not Part.MAIN else entry
        elif "{nodeck}" in label.lower() and index == 0:
            entry = replace(entry, part=Part.OUT)
        elif kind := find_kind(title):
            entry = replace(entry, kind=entry.kind or kind)
        elif tag := normalize_label(title):
            entry = replace(entry, tags=entry.tags | {tag})
    return entry


def parse_counted_entry(uncounted_entry: Entry) -> Entry | None:
    """Parse `3 Name`, `3x Name`, `x3 Name`, `3, Name` or `Name x3`."""
    first, last = _COUNT_FIRST.fullmatch(uncounted_entry.card), _TIMES_LAST.fullmatch(uncounted_entry.card)
    # `7 Colored Fish x3` has three copies, and `2 Mega Charizard X 12` has two.
    if last and not (first and last["card"] + " X " in uncounted_entry.card):
        return _build_counted_entry(uncounted_entry, last["count"] or last["times"], last["card"])
    if first:
        return _build_counted_entry(
            uncounted_entry, first["count"] or first["times"] or first["bracketed"], first["card"]
        )
    return None


def parse_trailing_count(uncounted_entry: Entry) -> Entry | None:
    """Parse `Name 3`, `Name, 3` or `Name (3)`. Valid only if the whole list uses this notation."""
    match = _NUMBER_LAST.fullmatch(uncounted_entry.card)
    return _build_counted_entry(uncounted_entry, match["count"], match["card"]) if match else None


def parse_hearthstone_entry(line: str) -> Entry | None:
    """Parse `# 2x (1) Name`. Sideboard cards are indented under the card that owns them."""
    match = _HEARTHSTONE.fullmatch(line)
    if not match:
        return None
    part = Part.SIDE if len(match["indent"]) > 2 else Part.MAIN
    return build_entry_from_cells(match["count"], match["card"], part)


def build_entry_from_cells(count: str, card: str, part: Part) -> Entry | None:
    """Return the entry for separate `count` and `card` fields, or None if either is invalid."""
    match = re.fullmatch(r"x?([0-9]{1,9})(?:[.,]0+)?x?", count.strip().lower())
    if not match or len(card) > _MAX_CARD_LENGTH:
        return None
    uncounted_entry = split_decorations(" ".join(card.split()))
    return _build_counted_entry(replace(uncounted_entry, part=part), match[1], uncounted_entry.card)


def _build_counted_entry(uncounted_entry: Entry, count: str, card: str) -> Entry | None:
    if re.fullmatch(r'"(?:[^"]|"")+"', card):
        card = card[1:-1].replace('""', '"')
    card = re.sub(r"(?: \*\w\*)+$", "", card.strip(" ,;|/"))
    return (
        replace(uncounted_entry, copies=int(count), card=card) if int(count) and can_be_card(card) else None
    )


def can_be_card(text: str) -> bool:
    if len(text) > _MAX_CARD_LENGTH or text.count(" ") >= _MAX_CARD_WORDS or has_link(text):
        return False
    if text.count(" ") > 5 and text[0].islower() and text[-1] in ".!?" and not text.islower():
        return False  # The end of a sentence that contains a number.
    return any(character.isalnum() or character == "_" for character in text)
