"""Unshuffled cards are excluded if the list determines them, and otherwise raise a doubt."""

import json
from dataclasses import replace
from fractions import Fraction
from math import comb
from urllib.parse import quote

import pytest

from bot.calculations.dispatch import build_report
from bot.cards import magic
from bot.cards.catalog import CardCatalog
from bot.cards.details import MagicDetails, MagicFace
from bot.cards.index import Family, write_index
from bot.decks.decklist import Decklist
from bot.decks.export import export_text
from bot.decks.read import read_decklist
from bot.decks.resolve import resolve_deck
from bot.decks.shuffle_answers import apply_choice
from bot.errors import AmbiguousSplitError, UserError
from bot.models.request import Context, Request
from tests.catalog import MAGIC
from tests.decks.lists import YUGIOH


def format_lines(template, line_count, start=0):
    """Return `line_count` lines. `{name}` is a distinct word and `{number}` a distinct number."""
    return "\n".join(
        template.format(name=chr(65 + index // 26) + chr(97 + index % 26), number=20 + index)
        for index in range(start, start + line_count)
    )


MAGIC_LIST = "4 Lightning Bolt\n56 Mountain"
LIMITED = f"{format_lines('1 Pick {name}', 23)}\n9 Island\n8 Swamp"
KRENKO = "Commander\n1 Krenko, Mob Boss\n\nDeck\n1 Sol Ring"
PIRATES = f"{format_lines('4 OP02-0{number} Pirate {name}', 12)}\n2 OP02-090 Cook"
DIGIMON = f"{format_lines('4 Mon {name} BT4-0{number}', 12)}\n2 Tamer BT4-090"
RIFTBOUND = format_lines("3 Unit {name}", 13)
RIFTBOUND_CODES = " ".join(
    f"OGN-{number:03}-1" for number in [251, 30, *sorted([*range(100, 113)] * 3), 280, 281, 282, *[7] * 12]
)
SWUDB = json.dumps(
    {
        "metadata": {"name": "Patrol"},
        "leader": {"id": "SOR_005", "count": 1},
        "secondleader": None,
        "base": {"id": "SOR_020", "count": 1},
        "deck": [{"id": f"SOR_{100 + index}", "count": 2} for index in range(25)],
        "sideboard": [{"id": "SHD_050", "count": 3}],
    },
    indent=2,
)
DIGIMON_ARRAY = json.dumps(
    ["Exported from a builder", *["ST1-01"] * 4, *(f"BT4-0{20 + index // 4}" for index in range(50))]
)
SUPPLEMENTARY_HEADINGS = ["Planar Deck", "Scheme Deck", "Attraction Deck", "Stickers", "Display Commander"]

UNAMBIGUOUS_LISTS = [
    *((f"{MAGIC_LIST}\n\n{heading}\n20 Odd Card", "magic", 60) for heading in SUPPLEMENTARY_HEADINGS),
    (f"{KRENKO}\n58 Mountain", "brawl", 59),
    (f"Format: Brawl\n{KRENKO}\n98 Mountain", "brawl", 99),
    (f"{KRENKO}\n1 A-Goblin Runner (NEO) 12\n97 Mountain", "brawl", 99),
    (f"{KRENKO}\n1 Krenko, Mob Boss\n98 Mountain", "commander", 99),
    ("Oathbreaker\n1 Spark Walker\nSignature Spell\n1 Duress\nDeck\n58 Swamp", "oathbreaker", 58),
    ("Commander\n1 Spark Walker\n1 Duress\n\nDeck\n58 Swamp", "oathbreaker", 58),
    ("1 Spark Walker [Oathbreaker]\n1 Duress [Signature Spell]\n58 Swamp", "oathbreaker", 58),
    ("// Commander: Krenko, Mob Boss\n1 Sol Ring\n1 Krenko, Mob Boss\n98 Mountain", "commander", 99),
    ("# Commander: Krenko\n1 Sol Ring\n1 Krenko, Mob Boss\n98 Mountain", "commander", 99),
    ("// Commander: Krenko, Mob Boss\n1 Sol Ring\n98 Mountain", "commander", 99),
    ("// Commanders: Krenko / Marrow-Gnawer\n1 Marrow-Gnawer\n1 Krenko, Mob Boss\n98 Swamp", "commander", 98),
    ("// Commanders: 2 cards\n1 Marrow-Gnawer\n1 Krenko, Mob Boss\n\n98 Swamp", "commander", 98),
    (f"// Commander: Marrow-Gnawer\n{KRENKO}\n98 Mountain", "commander", 99),
    ("// == Commander ==\n1 Marrow-Gnawer\n// == Lands ==\n99 Swamp", "commander", 99),
    ("1 Sol Ring\n1 Marrow-Gnawer #commander\n98 Swamp", "commander", 99),
    ("4 Lightning Bolt\n36 Relentless Rats\n\n20 Swamp", "magic", 60),
    ("4 Lightning Bolt\n36 Relentless Rats\n\n21 Swamp", "magic", 61),
    (f"{LIMITED}\n\n4 Duress\n1 Forest", "magic", 40),
    ("4 Lightning Bolt\n8 Mountain", "magic", 12),
    (f"{PIRATES}\n1 OP02-049 Captain", "one-piece", 50),
    (f"4 Egg BT4-002\n{DIGIMON}", "digimon", 50),
    (DIGIMON_ARRAY, "digimon", 50),
    (SWUDB, "star-wars", 50),
    (f"```json\n{SWUDB}\n```", "star-wars", 50),
    ("Arena cards\n1 Shield\n2 Dagger\n\nDeck cards\n3 Lunge (red)\n60 Parry (blue)", None, 63),
]

# The text, the label of the right answer, and the size after it.
AMBIGUOUS_LISTS = [
    (f"{LIMITED}\n\n4 Duress\n16 Relentless Rats", "Sideboard: 20 cards from Duress", 40),
    (f"{LIMITED}\n4 Duress\n16 Relentless Rats", "Sideboard: 20 cards from Duress", 40),
    (f"{MAGIC_LIST}\n\n20 Odd Card", "Sideboard: 20 Odd Card", 60),
    (f"Deck\n{MAGIC_LIST}\n\nSome Heading\n20 Odd Card", "Sideboard: 20 Odd Card", 60),
    (f"Deck\n{MAGIC_LIST}\n// Upgrades\n5 Duress\nSideboard\n2 Naturalize", "Sideboard: 5 Duress", 60),
    (f"{KRENKO}\n98 Mountain\n// Cuts\n2 Duress", "Leave out: 2 Duress", 99),
    (f"Game: commander\n{KRENKO}\n58 Mountain", "It is Brawl", 59),
    (f"{format_lines('1 Pick {name}', 35)}\n24 Swamp\n\n1 Marrow-Gnawer", "It is Brawl", 59),
    (f"Game: yugioh\n{format_lines('3 Card {name} [Monster]', 8)}", "It is Speed Duel", 24),
    (
        f"1 Lurrus of the Dream-Den\n\n{MAGIC_LIST}\nSideboard\n2 Duress",
        "Companion: 1 Lurrus of the Dream-Den",
        60,
    ),
    ("3 Raigeki\n35 Dark Magician", "Shuffle all 38", 38),
    ("4 Ralts SVI 84\n56 Fire Energy\n1 Iono PAL 185", "Leave out: 1 Iono", 60),
    ("4 Lightning Bolt\n2-3 Duress\n54 Mountain", "Shuffle all 58", 58),
    (f"4 Egg P-150\n4 Rookie EX3-004\n{DIGIMON.partition(chr(10))[2]}", "Digi-Eggs: 4 Egg P-150", 50),
    (
        f"1 OP02-080 Gunner\n{PIRATES.replace('2 OP02-090 Cook', '1 OP02-090 Cook')}\n1 OP02-049 Captain",
        "Leader: 1 OP02-049 Captain",
        50,
    ),
    (
        f"Legend\n1 Mira, Caller\nDeck\n1 Mira, Pupil\n{RIFTBOUND}\nRunes\n12 Calm Rune",
        "Champion: Mira, Pupil",
        39,
    ),
    (RIFTBOUND_CODES, "Leave out: the first 2 and the last 15", 39),
    ("Game: star-wars\n1 Admiral\n1 Outpost\n50 Trooper", "Leader and base: the first 2 cards", 50),
    ("Deck\n56 Wave\n4 Gull\n\nMaterial Deck:\n12 Relic", "Shuffle only the largest section, 60 cards", 60),
]


@pytest.mark.parametrize(("text", "game", "size"), UNAMBIGUOUS_LISTS, ids=range(len(UNAMBIGUOUS_LISTS)))
def test_list_is_read_without_a_question(read_deck, text, game, size):
    deck = read_deck(text)
    assert (deck.game, deck.size, deck.doubts, deck.needs_commander) == (game, size, (), False)


@pytest.mark.parametrize(("text", "label", "size"), AMBIGUOUS_LISTS, ids=range(len(AMBIGUOUS_LISTS)))
def test_doubt_blocks_odds_until_a_choice_is_stored(read_deck, catalog, text, label, size):
    decklist = read_decklist(text, catalog)
    deck = resolve_deck(decklist, "Test", catalog)
    request = Request("odds", deck="Test", want=f'"{deck.main[0].name}"', drawn=None if deck.game else 5)
    with pytest.raises(AmbiguousSplitError):
        build_report(request, Context(deck))
    assert read_deck(export_text(deck)).doubts
    stored = apply_choice(decklist, catalog, label).to_json()
    resolved = resolve_deck(Decklist.from_json(stored), "Test", catalog)
    for result in (resolved, read_deck(export_text(resolved))):
        assert (result.size, result.doubts, result.needs_commander) == (size, (), False)
    confirmed = resolve_deck(apply_choice(decklist, catalog, len(deck.doubts[0].choices)), "Test", catalog)
    assert (confirmed.size, confirmed.doubts) == (deck.size, ())


def test_size_or_game_option_answers_a_size_doubt(read_deck):
    request, context = (
        Request("odds", deck="Test", want="raigeki"),
        Context(read_deck("3 Raigeki\n22 Mirror Force")),
    )
    assert build_report(replace(request, size=40), context).headline == 1 - Fraction(comb(37, 5), comb(40, 5))
    assert "Speed Duel, 25 cards" in build_report(replace(request, game="speed-duel"), context).reading


@pytest.mark.parametrize(
    "type_line", ["Plane — Nowhere", "Ongoing Scheme", "Artifact — Attraction", "Stickers"]
)
def test_supplementary_card_needs_no_heading(read_deck, tmp_path, type_line):
    details = MagicDetails("normal", (MagicFace("Odd Card", "", type_line),))
    write_index(
        Family.MAGIC.get_index_path(tmp_path),
        [*MAGIC, magic.build_entry("Odd Card", "normal", type_line, details=details)],
    )
    deck = read_deck(f"1 Odd Card\n{MAGIC_LIST}", catalog=CardCatalog(tmp_path))
    assert (deck.size, [card.name for card in deck.left_out]) == (60, ["Odd Card"])


@pytest.mark.parametrize(
    "headings",
    [
        "Commandant Compagnon Deck Réserve",
        "Kommandeur Gefährte Deck Sideboard",
        "Comandante Compagno Mazzo Sideboard",
        "Comandante Compañero Mazo Banquillo",
        "Comandante Companheiro Deck Reserva",
        "Командир Спутник Колода Сайдборд",
        "統率者 相棒 デッキ サイドボード",
        "커맨더 단짝 덱 사이드보드",
        "指挥官 行侣 套牌 备牌",
    ],
)
def test_arena_headings_are_read_in_each_language(read_deck, headings):
    commander, companion, main, side = headings.split()
    cards = f"{companion}\n1 Aa (IKO) 1\n\n{main}\n59 Bb (M21) 2\n\n{side}\n1 Aa (IKO) 1"
    deck = read_deck(f"{commander}\n1 Cc (ELD) 3\n\n{cards}")
    assert (deck.game, deck.size, len(deck.commanders), len(deck.side), deck.unread) == (
        "brawl",
        59,
        1,
        1,
        (),
    )
    assert read_deck(f"{main}\n60 Bb (M21) 2\n\n{side}\n3 Aa (IKO) 1").game == "magic"


@pytest.mark.parametrize("safe", [":/", ""])
def test_percent_encoded_ydke_code_is_decoded(read_deck, safe):
    assert read_deck(quote(YUGIOH["ydke"], safe=safe)) == read_deck(YUGIOH["ydke"])


@pytest.mark.parametrize("suffix", ["-Errata", "_P1", "_P2-Errata"])
def test_digimon_print_suffix_names_the_same_card(read_deck, suffix):
    (card,) = read_deck(f"1 Flare ST2-13\n2 Flare ST2-13{suffix}").main
    assert card.copies == 3


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (format_lines("[ ] [ ]  Trooper {name}\n         SOR 1{number}, SOR 4{number}\n", 5), "as JSON"),
        (SWUDB[:200], "cut short"),
    ],
)
def test_unusable_export_is_refused_with_the_cause(read_deck, text, expected):
    with pytest.raises(UserError, match=expected):
        read_deck(text)
