"""Errors for input that is not a decklist."""

import re

from bot.errors import UserError

_IMAGE_SIGNATURE = re.compile(
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|....ftyp(hei|mif|avif)", re.DOTALL
)
_DOCUMENT_SIGNATURE = re.compile(rb"%PDF-|PK\x03\x04|\xd0\xcf\x11\xe0|\{\\rtf|\x1f\x8b")
_CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0e-\x1b]")
_LINK = re.compile(r"(?i)https?://|\bwww\.|\b[\w-]{1,40}\.(?:com|net|org|io|gg|ink|dev)/")
_PICKLIST_CARD = re.compile(r"(?i)\[ {1,3}\][^\[\]]{1,120}?\s[a-z]{3} \d{3}\b")
_EXPORT_ADVICE = "Export the deck as text, then paste it or attach the file."

_ADVICE_BY_SITE = {
    "moxfield": ("Moxfield", "use Export and copy the list"),
    "archidekt": ("Archidekt", "use Export deck and copy it as text"),
    "mtggoldfish": ("MTGGoldfish", "use Download and attach the text file"),
    "tappedout": ("TappedOut", "use Download / Export and choose text"),
    "deckstats": ("Deckstats", "use Export and copy the list"),
    "scryfall": ("Scryfall", "download the deck as text or CSV"),
    "mtgtop8": ("MTGTop8", "use the MTGO export"),
    "ygoprodeck": ("YGOPRODeck", "download the .ydk file or copy the YDKe code"),
    "duelingbook": ("DuelingBook", "use Export Deck and attach the .ydk file"),
    "masterduelmeta": ("Master Duel Meta", "export the deck as a .ydk file"),
    "limitlesstcg": ("Limitless", "copy the list to the clipboard"),
    "pokemoncard.io": ("PokemonCard.io", "export the list for Pokémon TCG Live"),
    "dreamborn": ("Dreamborn", "use Export and copy the list"),
    "swudb": ("SWUDB", "export the deck as JSON or as Melee text"),
}


def has_link(text: str) -> bool:
    return _LINK.search(text) is not None


def reject_binary(data: bytes | str) -> None:
    if isinstance(data, str):
        if _CONTROL_CHARACTER.search(data):
            raise UserError(
                f"That file is not plain text (UTF-8), so it cannot be read as a decklist. {_EXPORT_ADVICE}"
            )
    elif _IMAGE_SIGNATURE.match(data):
        raise UserError(
            f"That is a picture, and Draw Odds cannot read a decklist from a photo or image. {_EXPORT_ADVICE}"
        )
    elif _DOCUMENT_SIGNATURE.match(data):
        raise UserError(
            f"That is a PDF, an office document or an archive, not a text decklist. {_EXPORT_ADVICE}"
        )


def reject_picklist(text: str) -> None:
    """Reject SWUDB's picklist, which has a checkbox per copy and merges the sideboard into the deck."""
    if len(_PICKLIST_CARD.findall(text)) >= 3:
        raise UserError(
            "That is a picklist, which does not mark the sideboard. "
            "On SWUDB, export the deck as JSON or as Melee text, then save that here."
        )


def build_no_cards_error(text: str) -> UserError:
    """Return the error that explains why `text` has no cards."""
    if not text:
        return UserError("The decklist is empty. Write one card a line, such as “4 Lightning Bolt”.")
    if re.match(r'\{\s*"|\[\s*["{]', text):
        return UserError(
            f"The only JSON that Draw Odds reads is SWUDB's, or an array of card numbers. {_EXPORT_ADVICE}"
        )
    if has_link(text):
        matches = (advice for domain, advice in _ADVICE_BY_SITE.items() if domain in text.lower())
        site, instruction = next(matches, ("the site", "export the deck as text"))
        return UserError(f"Draw Odds does not open links. On {site}, {instruction}, then save that here.")
    if re.search(r"\bAAE[A-Za-z0-9+/]{20}", text):
        return UserError(
            "A Hearthstone deck code has no card names. Paste all that the game copies, not just the code."
        )
    if "\n" not in text.strip() and text.count(" ") > 3:
        return UserError(
            "That is all on one line with no counts, so it is not clear where each card ends. Put a count "
            "before each card, as in “4 Lightning Bolt 20 Mountain”, or attach the list as a file."
        )
    return UserError(
        "No cards were found in that. Write one card a line with its count, such as “4 Lightning Bolt”."
    )
