import pytest

from bot.games.rules import GAMES
from tests.decks import lists
from tests.decks.lists import count_by_name, list_tagged


@pytest.mark.parametrize("name", lists.YUGIOH)
def test_yugioh_formats(read_deck, name):
    deck = read_deck(lists.YUGIOH[name])
    assert (deck.game, deck.problem_messages) == ("yugioh", ())
    assert count_by_name(deck.main) == {"Ash Blossom & Joyous Spring": 2, "Raigeki": 1}
    assert (count_by_name(deck.extra), count_by_name(deck.side)) == (
        {"Accesscode Talker": 1},
        {"Effect Veiler": 1},
    )


@pytest.mark.parametrize("name", lists.MAGIC)
def test_magic_formats(read_deck, name):
    deck = read_deck(lists.MAGIC[name])
    assert (deck.game, deck.problem_messages, deck.own_tags) == ("magic", (), frozenset())
    assert (count_by_name(deck.main), count_by_name(deck.side)) == (
        {"Fire // Ice": 4, "Island": 56},
        {"Duress": 2},
    )


@pytest.mark.parametrize("name", lists.POKEMON)
def test_pokemon_formats(read_deck, name):
    deck = read_deck(lists.POKEMON[name])
    assert (deck.game, deck.problem_messages) == ("pokemon", ())
    assert count_by_name(deck.main) == {"Ralts": 4, "Pokégear 3.0": 2, "Psychic Energy": 4}
    assert list_tagged(deck, "basic") == {"Ralts"}


def test_pocket_by_numbers_alone(read_deck):
    deck = read_deck("Energy: Fire, Water\n2 A1 096\n2 B2 1\n2 P-A 005")
    assert (deck.game, deck.problem_messages) == ("pocket", ())
    assert count_by_name(deck.main) == {"Pikachu ex": 2, "Ledyba": 2, "Poké Ball": 2}


@pytest.mark.parametrize(
    ("text", "game", "main", "left_out"),
    [
        ("1xOP01-001\n4xOP01-016\n46xST01-006", "one-piece", {"OP01-016": 4, "ST01-006": 46}, 1),
        (
            "Leader\n1 Zoro (OP01-001)\n\nCharacter (8)\n4 Nami (OP01-016)\n4 Nami (ST01-007)",
            "one-piece",
            {"Nami (OP01-016)": 4, "Nami (ST01-007)": 4},
            1,
        ),
        ("// Digi-Eggs\n4 Koromon BT1-001\n// Main\n4 Agumon BT1-010", "digimon", {"Agumon BT1-010": 4}, 4),
        ("Leaders\n1 | Darth Vader\n\nBase\n1 | Echo Base\n\n3 | Wampa", "star-wars", {"Wampa": 3}, 2),
        (
            "Legend:\n1 Jinx\nChampion:\n1 Jinx, Rebel\nMainDeck:\n2 Jinx, Rebel\nBattlefields:\n1 Zaun\n"
            "Runes:\n12 Fury Rune",
            "riftbound",
            {"Jinx, Rebel": 2},
            15,
        ),
        (
            "### Big Mage\n# Class: Mage\n# Format: Wild\n#\n# 2x (1) Arcane Shot\n# 1x (10) Pyroblast\n"
            "#   1x (2) Band Member\n#\nAAECAf0EBPLEBaj1BaXzBbqnBg==\n# To use this deck, copy it",
            "hearthstone",
            {"Arcane Shot": 2, "Pyroblast": 1},
            0,
        ),
        ("Game: Lorcana\n4 Elsa - Snow Queen", "lorcana", {"Elsa - Snow Queen": 4}, 0),
    ],
)
def test_further_games(read_deck, text, game, main, left_out):
    deck = read_deck(text)
    assert (deck.game, count_by_name(deck.main), deck.problem_messages) == (game, main, ())
    assert sum(count_by_name(deck.left_out).values()) == left_out


def test_an_export_can_name_every_game(read_deck):
    assert all(read_deck(f"// Game: {game}\n4 Duress").game == game for game in GAMES)


@pytest.mark.parametrize(
    ("text", "main"),
    [
        ("3 7 Colored Fish\n1 Raigeki", {"7 Colored Fish": 3, "Raigeki": 1}),
        ("7 Colored Fish x3\nJinzo #7 x2", {"7 Colored Fish": 3, "Jinzo #7": 2}),
        ("Raigeki\n7 Colored Fish\nRaigeki", {"Raigeki": 2, "7 Colored Fish": 1}),
        ("3 X Raigeki\n2 X-Head Cannon\n１ Maxx “C”", {"Raigeki": 3, "X-Head Cannon": 2, 'Maxx "C"': 1}),
        ("1. Raigeki\n2. Mirror Force\n3. Raigeki", {"Raigeki": 2, "Mirror Force": 1}),
        ("2 Raigeki\nMirror Force\n1 Level 2 Wizard", {"Raigeki": 2, "Mirror Force": 1, "Level 2 Wizard": 1}),
        ("20 monsters\n20 other", {"monsters": 20, "other": 20}),
        ("3 Raigeki, 2 Mirror Force;35 other", {"Raigeki": 3, "Mirror Force": 2, "other": 35}),
        ("2 Raigeki 3 7 Colored Fish 1 Pot of Greed", {"Raigeki": 2, "7 Colored Fish": 3, "Pot of Greed": 1}),
        ("3 Raigeki #breaker 2 New Card #starter", {"Raigeki": 3, "New Card": 2}),
    ],
)
def test_counts_are_distinguished_from_numbers_in_names(read_deck, text, main):
    assert count_by_name(read_deck(text, "yugioh").main) == main


@pytest.mark.parametrize("title", ["Lightning Bolt", "60 card burn", "8 Rack\n", "# Burn", "Burn 2026:"])
def test_a_title_is_reported_and_not_counted(read_deck, title):
    deck = read_deck(f"{title}\n4 Lightning Bolt\n56 Mountain")
    assert (count_by_name(deck.main), deck.own_tags) == ({"Lightning Bolt": 4, "Mountain": 56}, frozenset())
    assert deck.problem_messages == (f"Not read as a card: “{title.strip()}”",)


@pytest.mark.parametrize("line", ["0 Duress", "-2 Duress", "2.5 Duress", "// 4 Duress", "see you", "100"])
def test_no_line_is_dropped_silently(read_deck, line):
    deck = read_deck(f"4 Lightning Bolt\n4 Sol Ring\n{line}\n52 Mountain")
    assert (deck.size, deck.problem_messages) == (60, (f"Not read as a card: “{line}”",))


def test_a_stated_total_detects_a_truncated_list(read_deck):
    assert read_deck("4 Ralts SVI 84\nTotal Cards: 60").problem_messages == (
        "The list says it has 60 cards, but 4 were read.",
    )


@pytest.mark.parametrize(
    "text",
    [
        "1 Sol Ring (LTC) 284 *F* #!Ramp #1 Mana Play\n1 Duress #Discard\n1 Forest",
        "1x Sol Ring (ltc) 284 [Ramp,1 Mana Play]\n1x Duress (m21) 96 [Discard]\n1x Forest (unh) 140 [Land]",
        "//Ramp\n1 Sol Ring #1 mana play\n\n//Discard\n1 Duress\n\n//Lands\n1 Forest",
        'Count,Name,Tags\n1,Sol Ring,"ramp, 1 mana play"\n1,Duress,discard\n1,Forest,',
    ],
)
def test_tags_and_categories_become_tags(read_deck, text):
    deck = read_deck(text)
    assert {tag: list_tagged(deck, tag) for tag in deck.own_tags} == {
        "ramp": {"Sol Ring"},
        "1 mana play": {"Sol Ring"},
        "discard": {"Duress"},
    }


def test_a_type_category_includes_cards_categorized_by_role(read_deck):
    deck = read_deck("1x Llanowar Elves (m19) 314 [Ramp]\n1x Relentless Rats (a25) 105 [Creature]")
    assert list_tagged(deck, "creature") == {"Llanowar Elves", "Relentless Rats"}


def test_tokens_are_a_role_in_brackets_and_left_out_under_a_heading(read_deck):
    deck = read_deck(
        "1x Krenko, Mob Boss [Tokens]\n1x Duress [Maybeboard{noDeck}{noPrice},Discard]\n"
        "1x Sol Ring (c21) 263 [Cuts{noDeck}]\n\nTokens\n1 Goblin"
    )
    assert count_by_name(deck.main) == {"Krenko, Mob Boss": 1}
    assert count_by_name(deck.left_out) == {"Duress": 1, "Sol Ring": 1, "Goblin": 1}


def test_type_headings_inside_the_side_deck_stay_there(read_deck):
    deck = read_deck("Monsters\n3 Effect Veiler\nSide Deck\nSpells\n1 Raigeki\nTraps\n2 Mirror Force")
    assert count_by_name(deck.side) == {"Raigeki": 1, "Mirror Force": 2}


@pytest.mark.parametrize("name", ["ydke", "omega"])
def test_a_code_may_be_wrapped_between_other_lines(read_deck, name):
    code = lists.YUGIOH[name]
    deck = read_deck(f"Try this\n{code[:22]}\n{code[22:]}\nHave fun")
    assert deck.main == read_deck(code).main
    assert deck.problem_messages == ("Not read as a card: “Try this”", "Not read as a card: “Have fun”")


def test_a_missing_count_column_is_reported(read_deck):
    deck = read_deck("Name,Type,Owned\nDuress,Sorcery,4\nSol Ring,Artifact,1")
    assert count_by_name(deck.main) == {"Duress": 1, "Sol Ring": 1}
    assert "each row is one copy" in deck.problem_messages[0]


def test_a_category_named_like_another_games_type_or_part_is_a_tag(read_deck):
    deck = read_deck(
        "1x Sol Ring (c21) 263 [Energy]\n1x Duress (m21) 96 [Fusion]\n1x Forest (unh) 140 [Partner]"
    )
    assert (deck.size, deck.own_tags) == (3, {"energy", "fusion", "partner"})
    assert list_tagged(deck, "energy") == {"Sol Ring"}


def test_a_main_deck_card_under_the_extra_deck_is_reported(read_deck):
    deck = read_deck("3 Raigeki\nFusion\n3 Branded Fusion\n1 Mirrorjade the Iceblade Dragon")
    assert deck.problem_messages == ("Left out as Extra Deck, where they cannot go: Branded Fusion.",)


def test_a_plain_heading_after_a_set_and_number_is_found_on_one_line(read_deck):
    deck = read_deck("4 Duress (M21) 96 1 Fire // Ice (MH2) 290 Tokens 1 Goblin (TM21) 9")
    assert (count_by_name(deck.main), count_by_name(deck.left_out)) == (
        {"Duress": 4, "Fire // Ice": 1},
        {"Goblin": 1},
    )
