"""Detection of a list's game. The result is None if the evidence is insufficient."""

import re
from collections.abc import Callable, Sequence

from bot.cards.catalog import CardCatalog
from bot.cards.metadata import POKEMON
from bot.decks.decklist import SHUFFLED, Entry, Part, sum_copies
from bot.decks.identify import PASSCODE, identify_card, is_basic_land, split_print, strip_print
from bot.decks.splits.starting_cards import RUNE
from bot.games.rules import GAMES

_SAMPLE_SIZE = 10
_POCKET_SET = re.compile(r"(?i)[A-D]\d[a-z]?|P(ROMO)?-?[AB]")
_ONE_PIECE = re.compile(r"(?i)\b(OP|EB|PRB|ST)\d\d-\d{3}\b")
_DIGIMON = re.compile(r"(?i)\b((BT|EX|RB)\d\d?-\d{3}|ST\d\d?-\d\d)\b")
_RIFTBOUND = re.compile(r"(?i)\b(OGN|OGS|SFD|UNL)-\d{3}")
_ARENA_PRINT = re.compile(r" \(\w{3,4}\) \d{1,4}$")
# Rebalanced cards and Alchemy sets do not exist on paper, so they rule out Commander.
_ARENA_ONLY = re.compile(r"^A-[A-Z]| \((Y\d\d|Y[A-Z]{3}|HBG)\) ")
_MAGIC, _COMMANDER, _POCKET = GAMES["magic"], GAMES["commander"], GAMES["pocket"]
_NEAR_CONSTRUCTED_SIZE = range(_MAGIC.size - 5, _MAGIC.size + 6)
_GAME_BY_KIND = {
    "monster": "yugioh",
    "pokemon": "pokemon",
    "trainer": "pokemon",
    "creature": "magic",
    "land": "magic",
}


def detect_game(entries: Sequence[Entry], catalog: CardCatalog) -> str | None:
    """Return the game of `entries`, from catalog matches or else from notation, or None."""
    cards = list(dict.fromkeys(entry.card for entry in entries))
    sample = cards[:: len(cards) // _SAMPLE_SIZE + 1]
    game = (
        _detect_by_catalog(sample, catalog)
        or _detect_by_notation(sample)
        or _detect_by_unique_features(entries, catalog)
    )
    game = game or ("lorcana" if _is_lorcana(entries) else None)
    game = game or ("magic" if _is_arena_export(entries) else None)
    return detect_format(game, entries, catalog)


def detect_format(game: str | None, entries: Sequence[Entry], catalog: CardCatalog) -> str | None:
    """Refine `game` to a Magic format, or to Pocket, based on `entries`."""
    if game == "magic":
        return _detect_magic_format(entries, catalog)
    if game == "pokemon" and _is_pocket(entries):
        return "pocket"
    return game


def _detect_magic_format(entries: Sequence[Entry], catalog: CardCatalog) -> str:
    commanders = [entry for entry in entries if entry.part is Part.COMMANDER]
    if not commanders and not _is_commander(entries):
        return "magic"
    if sum_copies(commanders) == GAMES["oathbreaker"].command_zone_size and any(
        identify_card(entry.card, "magic", catalog).types & {"instant", "sorcery"} for entry in commanders
    ):
        return "oathbreaker"
    size = sum_copies(entry for entry in entries if entry.part in (*SHUFFLED, Part.COMMANDER))
    if size in _NEAR_CONSTRUCTED_SIZE:
        has_partners = all(identify_card(entry.card, "magic", catalog).can_command for entry in commanders)
        return (
            "oathbreaker"
            if sum_copies(commanders) == GAMES["oathbreaker"].command_zone_size and not has_partners
            else "brawl"
        )
    return "brawl" if any(_ARENA_ONLY.search(entry.card) for entry in entries) else "commander"


def _is_arena_export(entries: Sequence[Entry]) -> bool:
    """Return whether `entries` use Arena's notation, which identifies non-English exports."""
    has_heading = any(entry.part is Part.MAIN for entry in entries)
    return has_heading and all(_ARENA_PRINT.search(entry.card) for entry in entries)


def _detect_by_catalog(cards: Sequence[str], catalog: CardCatalog) -> str | None:
    def count_matches(*games: str) -> int:
        return sum(any(identify_card(card, game, catalog).types for game in games) for card in cards)

    votes = {
        "magic": count_matches("magic"),
        "yugioh": count_matches("yugioh"),
        "pokemon": count_matches(*POKEMON),
    }
    best, second, _ = sorted(votes, key=votes.__getitem__, reverse=True)
    return best if 2 * votes[best] > len(cards) and votes[best] > votes[second] else None


def _detect_by_notation(cards: Sequence[str]) -> str | None:
    notations: dict[str, Callable[[str], object]] = {
        "yugioh": PASSCODE.fullmatch,
        "one-piece": _ONE_PIECE.search,
        "digimon": _DIGIMON.search,
        "riftbound": _RIFTBOUND.search,
        "pokemon": lambda card: split_print(card)[1] and card[-1] != ")" and ") " not in card,
    }
    for game, predicate in notations.items():
        if 2 * sum(bool(predicate(card)) for card in cards) > len(cards):
            return game
    return None


def _detect_by_unique_features(entries: Sequence[Entry], catalog: CardCatalog) -> str | None:
    """Return the one game indicated by headings, basic lands, basic Energy or runes, else None."""
    games = {_GAME_BY_KIND[entry.kind] for entry in entries if entry.kind in _GAME_BY_KIND}
    for entry in entries:
        if entry.part in (Part.COMMANDER, Part.COMPANION) or is_basic_land(strip_print(entry.card)):
            games.add("magic")
        elif entry.part is Part.EXTRA:
            games.add("yugioh")
        elif RUNE.match(entry.card):
            games.add("riftbound")
        elif "energy" in entry.card.lower() and identify_card(entry.card, "pokemon", catalog).any_number:
            games.add("pokemon")
    return games.pop() if len(games) == 1 else None


def _is_lorcana(entries: Sequence[Entry]) -> bool:
    """Return whether playsets are named `Name - Version`. Other games with such names allow three copies."""
    versions = [entry for entry in entries if re.search(r"\S [-–] [A-Z]", entry.card)]
    return (
        3 * len(versions) >= len(entries)
        and sum(entry.copies == GAMES["lorcana"].copy_limit for entry in versions) >= 2
    )


def _is_commander(entries: Sequence[Entry]) -> bool:
    main = [entry for entry in entries if entry.part in SHUFFLED]
    surplus = sum_copies(main) - _COMMANDER.deck_totals[0]
    multiple_copy_count = sum(
        2 <= entry.copies <= (_MAGIC.copy_limit or 0) and not is_basic_land(strip_print(entry.card))
        for entry in main
    )
    if len(main) > 50:
        return -10 <= surplus <= 40 and multiple_copy_count <= 3
    return -2 <= surplus <= 1 and not multiple_copy_count


def _is_pocket(entries: Sequence[Entry]) -> bool:
    set_codes = [code for entry in entries if (code := split_print(entry.card)[1].upper())]
    # B2 is also the code of the card game's Base Set 2, so it is ignored.
    if distinctive_codes := [code for code in set_codes if code != "B2"]:
        return 2 * sum(bool(_POCKET_SET.fullmatch(code)) for code in distinctive_codes) > len(
            distinctive_codes
        )
    return sum_copies(entries) == _POCKET.size and all(
        entry.copies <= (_POCKET.copy_limit or 0) for entry in entries
    )
