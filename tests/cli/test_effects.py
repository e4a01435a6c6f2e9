from fractions import Fraction
from math import comb

import pytest

from bot import limits
from bot.cards import yugioh
from bot.cards.details import YugiohDetails
from bot.cards.index import Family, write_index
from bot.config import load_settings
from bot.games.rules import GAMES
from bot.models.number_format import format_percent
from tests.pirates import CAPTAIN, DECKLIST, SCOUT, compute_hit_probability

ODDS = "odds --deck Pirates --turn 1 --effects"


@pytest.fixture(autouse=True)
def deck_file(drawodds, tmp_path):
    path = tmp_path / "list.txt"
    path.write_text(DECKLIST)
    drawodds(f"deck save Pirates --file {path}")
    drawodds("deck effect Pirates scout 'search captain, once a turn'")
    return path


def get_effects(drawodds, deck="Pirates"):
    return drawodds.run_json(f"deck show {deck}")["effects"]


def get_probability(drawodds, command_line):
    return Fraction(drawodds.run_json(command_line)["probability"])


def test_a_search_counts_as_its_target(drawodds):
    result = drawodds.run_json(f"{ODDS} --want captain")
    assert Fraction(result["with_effects"]) == compute_hit_probability(8)
    assert Fraction(result["without_effects"]) == compute_hit_probability(4)
    assert (result["cards_played"], result["method"]) == ([SCOUT], "exact")


@pytest.mark.parametrize(("text", "depth"), [("look 5 take 1 crew", 5), ("discard 1, draw 2", 2)])
def test_a_look_or_a_draw_matches_the_closed_form(drawodds, text, depth):
    drawodds(f"deck effect Pirates scout '{text}, once a turn'")
    only_scout = Fraction(comb(43, 6) - comb(39, 6), comb(50, 6))
    expected = compute_hit_probability(7) + only_scout * compute_hit_probability(7, depth, 44)
    assert get_probability(drawodds, f"{ODDS} --want crew") == expected


@pytest.mark.parametrize("key", [key for key, game in GAMES.items() if not game.has_basic_rule])
def test_an_effect_is_played_in_every_game(drawodds, deck_file, key):
    size = GAMES[key].size
    deck_file.write_text(
        f"// Game: {key}\nDeck\n1 Scout\n1 Cook\n{size - 2} Deckhand\n// Effect: scout = search cook\n"
    )
    options = f"odds --deck {deck_file} --turn 2 --want"
    drawn, either = (get_probability(drawodds, f"{options} '{want}'") for want in ("cook", "cook or scout"))
    set_aside_count = {"one-piece": 5, "digimon": 5}.get(key, 0)
    expected = drawn + (either - drawn) * (1 - set_aside_count / (size - size * drawn))
    assert get_probability(drawodds, f"{options} cook --effects") == expected


def test_supporters_share_one_use_a_turn(drawodds, deck_file):
    effects = "".join(f"// Effect: {name} = draw 1, supporter\n" for name in ("scout", "pilot"))
    deck_file.write_text(f"// Game: yugioh\n\n1 Cook\n19 Scout\n20 Pilot\n{effects}")
    assert get_probability(drawodds, f"odds --deck {deck_file} --want cook --effects") == Fraction(6, 40)


def test_the_cards_not_played_point_to_the_command(drawodds, deck_file):
    details = YugiohDetails(
        "monster", text="If this card is destroyed: Add 1 Spell from your Deck to your hand."
    )
    entry = yugioh.build_entry("Pilot", "monster", [], details=details)
    write_index(Family.YUGIOH.get_index_path(load_settings().cards_dir), [entry])
    deck_file.write_text("// Game: yugioh\n\n3 Cook\n3 Scout\n34 Pilot\n// Effect: scout = draw 1\n")
    output = drawodds(f"odds --deck {deck_file} --want cook --effects")
    assert "Not played: Pilot. Describe a card with drawodds deck effect." in output


def test_only_comparisons_play_it_by_default(drawodds):
    assert get_probability(drawodds, "odds --want captain --turn 1") == compute_hit_probability(4)
    result = drawodds.run_json("compare --want captain --turn 1 --swap '-1 scout, +1 deckhand'")
    assert Fraction(result["before"]) == compute_hit_probability(8)
    assert Fraction(result["after"]) == compute_hit_probability(7)


@pytest.mark.parametrize("command", ["table --rows 'scout 0-4' --effects", "tune", "opening --effects"])
def test_other_calculations_play_it(drawodds, command):
    output = drawodds(f"{command} --deck Pirates --want captain --turn 1")
    assert format_percent(compute_hit_probability(8)) in output


@pytest.mark.parametrize("edit", ["effect Copy scout 'search cook'", "effect Copy scout --remove"])
def test_compared_decks_keep_their_own_effects(drawodds, deck_file, edit):
    drawodds(f"deck save Copy --file {deck_file}")
    drawodds("deck effect Copy scout 'search captain'")
    drawodds(f"deck {edit}")
    result = drawodds.run_json("compare --deck Pirates --other Copy --want captain --turn 1")
    assert Fraction(result["before"]) == compute_hit_probability(8)
    assert Fraction(result["after"]) == compute_hit_probability(4)


def test_a_plan_brings_in_the_effect_of_a_side_deck_card(drawodds):
    drawodds("deck effect Pirates lookout 'search cook or captain'")
    drawodds("deck plan Pirates wide --swap '-2 deckhand, +2 lookout'")
    assert get_probability(drawodds, f"{ODDS} --want cook") == compute_hit_probability(3)
    assert get_probability(drawodds, f"{ODDS} --want cook --plan wide") == compute_hit_probability(5)


@pytest.mark.parametrize(
    ("text", "reading"),
    [
        ("look 5 take 1 crew", "look at 5, take 1 crew (7 cards), rest on the bottom"),
        ("look 3, take 2, rest shuffled", "look at 3, take 2 cards, rest shuffled"),
        ("discard a card and draw two", "discard 1 card, draw 2"),
        ("draw 2, discard 1 cook, stays in play", "draw 2, discard 1 Cook, stays in play"),
        ("supporter, shuffle hand, draw 4", "shuffle your hand in, draw 4, supporter"),
        ("discard hand, draw to 6, from turn 3", "discard your hand, draw until you have 6, from turn 3"),
        ("search 2 captain or cook, once per turn", f"search for 2 {CAPTAIN} or Cook, once a turn"),
    ],
)
def test_the_reply_reads_the_effect_back(drawodds, text, reading):
    assert f"Scout: {reading}" in " ".join(drawodds(f"deck effect Pirates sco '{text}'").split())
    assert f"Scout: {reading}" in " ".join(drawodds("deck show Pirates").split())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("scout 'win the game'", "is not an effect"),
        ("scout 'search dragon'", "dragon"),
        ("scout 'draw 99'", "from 1 to 20"),
        (f"scout '{'x' * 300}'", "at most 200"),
        ("crew 'draw 1'", "belongs to one card"),
        ("dragon 'draw 1'", "dragon"),
        ("scout", "Give either effect"),
        ("scout 'draw 1' --remove", "Give either effect"),
    ],
)
def test_invalid_input_gets_an_example_and_changes_nothing(drawodds, arguments, message):
    before = get_effects(drawodds)
    error = " ".join(drawodds.run_failing(f"deck effect Pirates {arguments}").split())
    assert message in error and "look 5 take 1 straw hat" in error
    assert get_effects(drawodds) == before


def test_an_export_reads_back(drawodds, tmp_path):
    path = tmp_path / "export.txt"
    drawodds("deck effect Pirates captain 'look 5 take 1 crew'")
    drawodds(f"deck export Pirates --file {path}")
    drawodds(f"deck save Copy --file {path}")
    assert get_effects(drawodds, "Copy") == get_effects(drawodds)
    assert get_effects(drawodds) == {
        SCOUT: f"search for 1 [[{CAPTAIN}]], once a turn",
        CAPTAIN: "look at 5, take 1 [[#crew]], rest on the bottom",
    }


@pytest.mark.parametrize("newline", [" ", "\r\n"])
def test_an_export_reads_back_with_other_line_separators(drawodds, deck_file, newline):
    drawodds("deck question Pirates good 'captain and 2 crew'")
    drawodds("deck plan Pirates wide --swap '-1 deckhand, -1 cook, +2 lookout' --going second")
    drawodds("deck effect Pirates cook 'discard 1, look 3 take 1, discard 2, search 1 scout'")
    export = drawodds("deck export Pirates")
    deck_file.write_text(export.replace("\n", newline))
    drawodds(f"deck save Copy --file {deck_file}")
    assert drawodds("deck export Copy") == export


def test_an_overwrite_reports_a_missing_target_and_never_rebinds_it(drawodds, deck_file):
    deck_file.write_text(f"{DECKLIST}// Effect: scout = search cook\n")
    drawodds(f"deck save Pirates --file {deck_file}")
    deck_file.write_text(DECKLIST.replace("Cook", "Cook Junior"))
    assert "effect of Scout does not work" in str(drawodds.run_json(f"deck save Pirates --file {deck_file}"))
    assert get_probability(drawodds, f"{ODDS} --want cook") == compute_hit_probability(3)
    assert "effect of Scout does not work" in drawodds(f"{ODDS} --want cook")
    drawodds("deck undo")
    assert get_probability(drawodds, f"{ODDS} --want cook") == compute_hit_probability(7)


def test_the_effect_of_a_card_that_left_is_reported_and_removable(drawodds, deck_file):
    deck_file.write_text(DECKLIST.replace(SCOUT, "Scout Junior"))
    assert "effect of Scout does not work" in str(drawodds.run_json(f"deck save Pirates --file {deck_file}"))
    assert "deck effect" in drawodds.run_failing(f"{ODDS} --want captain")
    assert "has effects for Scout" in drawodds.run_failing("deck effect Pirates cook --remove")
    assert drawodds.run_json("deck effect Pirates scout --remove")["effects"] == {}
    assert list(drawodds.run_json("deck undo")["effects"]) == [SCOUT]


def test_an_imported_effect_that_does_not_parse_is_reported(drawodds, deck_file):
    deck_file.write_text(f"{DECKLIST}// Effect: cook = win the game\n")
    assert "effect of Cook does not work" in str(drawodds.run_json(f"deck save Pirates --file {deck_file}"))
    assert drawodds.run_json(f"{ODDS} --want captain")["cards_played"] == [SCOUT]


def test_the_number_of_effects_is_limited(drawodds, deck_file, monkeypatch):
    monkeypatch.setattr(limits, "EFFECTS_PER_DECK", 1)
    drawodds("deck effect Pirates scout 'draw 1'")
    assert "at most 1" in drawodds.run_failing("deck effect Pirates cook 'draw 1'")
    deck_file.write_text(f"{DECKLIST}// Effect: cook = draw 1\n")
    assert "at most 1" in drawodds.run_failing(f"deck save Pirates --file {deck_file}")
