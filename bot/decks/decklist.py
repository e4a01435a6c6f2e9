"""The stored form of a deck: the parsed list and the owner's edits, without card metadata.

`resolve_deck` adds the metadata at each use, so a saved deck benefits from later catalog updates.
"""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any, Self

from bot.decks.plans import SidingPlan
from bot.errors import UserError

FORMAT_VERSION = 2
UNKNOWN_TYPE = "unknown"
"""In `Entry.types`: the list gave the card no category, so its tags say nothing about its type."""


class Part(StrEnum):
    """The deck part that a list assigns an entry to. The values are stored."""

    UNMARKED = "unmarked"
    """Under no heading: the main deck, unless the game's conventions say otherwise."""
    MAIN = "main"
    CONFIRMED = "confirmed"
    """The main deck, confirmed by the owner: its size and its blank lines raise no doubt."""
    MIXED = "mixed"
    """The Main or the Extra Deck, depending on the card's type."""
    EXTRA = "extra"
    SIDE = "side"
    COMMANDER = "commander"
    COMPANION = "companion"
    START = "start"
    """Played from outside the deck in the games that have such cards: leaders, bases, eggs, runes."""
    OUT = "out"
    """Listed but not played: maybeboards and tokens."""


SHUFFLED = (Part.UNMARKED, Part.MAIN, Part.CONFIRMED, Part.MIXED)


@dataclass(frozen=True, slots=True)
class Entry:
    """One line of a list."""

    copies: int
    card: str
    """The source text: a passcode, or a name with an optional set code and number."""
    part: Part = Part.UNMARKED
    tags: frozenset[str] = frozenset()
    kind: str = ""
    """The card type from the list's heading or category, such as `trainer`."""
    types: frozenset[str] = frozenset()
    """The card types that the owner assigned."""
    after_gap: bool = False
    """Whether a blank line without a heading precedes the entry."""
    removed_tags: frozenset[str] = frozenset()
    """Tags from the card metadata or from `kind` that the owner removed from this card."""


@dataclass(frozen=True, slots=True)
class Decklist:
    entries: tuple[Entry, ...]
    game: str | None = None
    questions: Mapping[str, str] = field(default_factory=dict)
    empty_tags: frozenset[str] = frozenset()
    """Tags that no entry has. Saved questions may still reference them."""
    problems: tuple[str, ...] = ()
    """The parser's warnings, one message each."""
    exclusive_tags: frozenset[str] = frozenset()
    """Tags that apply only to the entries that list them, whatever the card metadata or `Entry.kind` say.

    Any other tag named like a built-in one adds its entries to the built-in tag.
    """
    plans: Mapping[str, SidingPlan] = field(default_factory=dict)
    effects: Mapping[str, str] = field(default_factory=dict)
    """The text of each user-described effect, by the `[[bound]]` name of its card."""

    @property
    def tags(self) -> frozenset[str]:
        return self.empty_tags.union(self.exclusive_tags, *(entry.tags for entry in self.entries))

    @property
    def mentioned_tags(self) -> frozenset[str]:
        """`tags`, and the tags that were only removed from cards."""
        return self.tags.union(*(entry.removed_tags for entry in self.entries))

    def to_json(self) -> str:
        document: dict[str, Any] = {
            "version": FORMAT_VERSION,
            "game": self.game,
            "entries": [_serialize_entry(entry) for entry in self.entries],
            "questions": dict(self.questions),
            "empty_tags": sorted(self.empty_tags),
            "problems": self.problems,
            "exclusive_tags": sorted(self.exclusive_tags),
        }
        if self.plans:
            plans = self.plans.items()
            document["plans"] = {name: {"swap": plan.swap, "going": plan.going} for name, plan in plans}
        if self.effects:
            document["effects"] = dict(self.effects)
        return json.dumps(document, ensure_ascii=False, separators=(",", ":"))

    @classmethod
    def from_json(cls, text: str) -> Self:
        document = json.loads(text)
        if document["version"] > FORMAT_VERSION:
            raise UserError("This deck was saved by a newer version of Draw Odds. Update the bot to open it.")
        decklist = cls(
            entries=tuple(map(_deserialize_entry, document["entries"])),
            game=document["game"],
            questions=document["questions"],
            empty_tags=frozenset(document["empty_tags"]),
            problems=tuple(document["problems"]),
            exclusive_tags=frozenset(document.get("exclusive_tags", ())),
            plans={
                name: SidingPlan(plan["swap"], plan["going"])
                for name, plan in document.get("plans", {}).items()
            },
            effects=document.get("effects", {}),
        )
        # In version 1, every tag replaced a built-in tag of the same name.
        return replace(decklist, exclusive_tags=decklist.tags) if document["version"] == 1 else decklist


def _serialize_entry(entry: Entry) -> dict[str, Any]:
    document = {
        "copies": entry.copies,
        "card": entry.card,
        "part": entry.part,
        "tags": sorted(entry.tags),
        "kind": entry.kind,
        "types": sorted(entry.types),
        "after_gap": entry.after_gap,
        "removed_tags": sorted(entry.removed_tags),
    }
    return {key: value for key, value in document.items() if value}


def _deserialize_entry(document: dict[str, Any]) -> Entry:
    return Entry(
        copies=document["copies"],
        card=document["card"],
        part=Part(document["part"]),
        tags=frozenset(document.get("tags", ())),
        kind=document.get("kind", ""),
        types=frozenset(document.get("types", ())),
        after_gap=document.get("after_gap", False),
        removed_tags=frozenset(document.get("removed_tags", ())),
    )


def sum_copies(entries: Iterable[Entry]) -> int:
    return sum(entry.copies for entry in entries)
