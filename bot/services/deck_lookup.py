"""Resolution of a deck reference among the decks that the requester may read.

A reference is a deck's name, or a name followed by its full or abbreviated id: `Burn (#3f9a1c)`. A bare name
resolves to the requester's own deck first, so sharing another deck cannot shadow it.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from bot import limits
from bot.errors import Correction, Example, UserError
from bot.normalization import normalize_name
from bot.storage.decks import DeckNotFoundError, DeckRepository, DeckRow

_SHORT_ID_LENGTH = 6
_REFERENCE_PATTERN = re.compile(r"(.*)\(#([0-9a-f]{6}|[0-9a-f]{16})\)", re.IGNORECASE | re.DOTALL)
_MAX_SUGGESTIONS = 25


class Requester(NamedTuple):
    user_id: int
    guild_id: int | None = None


class DeckSummary(NamedTuple):
    """A deck in a list. `label` is its name, with an abbreviated id if the name is ambiguous."""

    id: str
    label: str
    game: str | None
    size: int
    owner_id: int
    is_owner: bool
    shared: bool
    """Whether it is shared with the requester's server."""


def format_reference(deck_id: str, name: str = "") -> str:
    """Return a reference by id, which remains valid after a rename. Button payloads store it."""
    return f"{name} (#{deck_id})".lstrip()


def normalize_whitespace(text: str) -> str:
    """Return `text` on one line, without control codes."""
    characters = (" " if unicodedata.category(character) in ("Cc", "Cs") else character for character in text)
    return " ".join("".join(characters).split())


def validate_deck_name(text: str) -> str:
    """Return `text` with normalized whitespace. Raise UserError if it is not a valid deck name."""
    name = normalize_whitespace(text)
    if not normalize_name(name):
        raise UserError("A deck needs a name.", Example("deck save", name="Burn"))
    if len(name) > limits.DECK_NAME_CHARACTERS:
        raise UserError(
            f"A deck's name can have {limits.DECK_NAME_CHARACTERS} characters; this has {len(name):,}."
        )
    if _REFERENCE_PATTERN.fullmatch(name):
        raise UserError("A deck's name cannot end in an id such as (#3f9a1c). Leave that part out.")
    return name


async def find_deck(decks: DeckRepository, requester: Requester, reference: str) -> DeckRow:
    """Return the deck that `reference` identifies. Access is checked on every call."""
    name, deck_id = normalize_whitespace(reference), ""
    if match := _REFERENCE_PATTERN.fullmatch(name):
        name, deck_id = match[1].strip(), match[2].lower()
    if len(deck_id) > _SHORT_ID_LENGTH:
        if deck := await decks.get(*requester, deck_id):
            return deck
        raise DeckNotFoundError
    matches = [row for row in await decks.find_by_name(*requester, name) if row.id.startswith(deck_id)]
    matches = [row for row in matches if row.user_id == requester.user_id] or matches
    if len(matches) > 1:
        labels = [format_reference(row.id[:_SHORT_ID_LENGTH], row.name) for row in matches[:10]]
        raise UserError(
            f"{len(matches)} shared decks are called “{name}”: {', '.join(labels)}. Which do you mean?",
            Example(deck=labels[0]),
            corrections=tuple(Correction("", reference, label) for label in labels[:5]),
        )
    if not matches:
        raise _build_missing_deck_error(reference, name, await list_decks(decks, requester))
    return matches[0]


async def list_decks(
    decks: DeckRepository, requester: Requester, search_text: str = "", limit: int | None = None
) -> list[DeckSummary]:
    """Return the decks whose name contains `search_text`: owned before shared, each newest first."""
    rows = await decks.list_visible(*requester, normalize_whitespace(search_text), limit)
    name_counts = Counter(normalize_name(row.name) for row in rows)
    if len(rows) == limit and any(row.user_id != requester.user_id for row in rows):
        name_counts = await decks.count_names(*requester, list(name_counts))
    summaries = []
    for row in rows:
        is_owner = row.user_id == requester.user_id
        label = (
            row.name
            if is_owner or name_counts[normalize_name(row.name)] == 1
            else format_reference(row.id[:_SHORT_ID_LENGTH], row.name)
        )
        summaries.append(DeckSummary(row.id, label, row.game, row.size, row.user_id, is_owner, row.shared))
    return summaries


async def suggest_deck_labels(decks: DeckRepository, requester: Requester, search_text: str) -> list[str]:
    name = re.sub(r"\(#[0-9a-f]*\)?$", "", search_text[:200])
    return [deck.label for deck in await list_decks(decks, requester, name, _MAX_SUGGESTIONS)]


def find_deck_corrections(reference: str, labels: Iterable[str]) -> tuple[Correction, ...]:
    """Return a correction of `reference` to each of up to three similar `labels`, best first."""
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    name, labels = normalize_whitespace(reference[:200]), list(dict.fromkeys(labels))
    # The edit distance finds a transposition in a short name, and the default scorer a part of a name.
    similar = [
        *process.extract(name, labels, scorer=OSA.distance, processor=normalize_name, score_cutoff=1),
        *process.extract(name, labels, processor=normalize_name, score_cutoff=70),
    ]
    return tuple(dict.fromkeys(Correction("", reference, label) for label, _, _ in similar))[:3]


def _build_missing_deck_error(reference: str, name: str, decks: list[DeckSummary]) -> DeckNotFoundError:
    corrections = find_deck_corrections(reference, (deck.label for deck in decks))
    if corrections:
        advice = f"Did you mean {' or '.join(f'“{correction.value}”' for correction in corrections)}?"
    else:
        advice = "See your decks with /deck list." if decks else "Save one with /deck save."
    message = f"You have no deck called “{name[: limits.DECK_NAME_CHARACTERS]}”. {advice}"
    return DeckNotFoundError(message, reference=reference, corrections=corrections)
